"""What a function yields: the inference of contracts from the project's own code."""
