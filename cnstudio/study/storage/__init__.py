"""A study's encrypted file, with its bundles and backups."""
