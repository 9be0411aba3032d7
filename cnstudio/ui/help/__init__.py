"""The Help menu: the manual, the tour, About, diagnostics, and what follows a fault."""
