"""What a function yields, and what becomes of an error item."""
