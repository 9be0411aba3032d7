"""The notes on a draft, and why it scores as it does: by word, sentence, passage and chapter."""
