"""A writer's drafts."""
