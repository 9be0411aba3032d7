"""The worker process that runs the models: priorities, superseding and restart."""
