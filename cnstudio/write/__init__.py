"""A writer's drafts, and what the Write screen says of them."""
