"""What a study asks and records, apart from any file of data."""
