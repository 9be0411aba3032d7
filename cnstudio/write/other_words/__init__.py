"""Other words for the one at the cursor."""
