"""What becomes of an error item: it is sent through the code that takes it."""
