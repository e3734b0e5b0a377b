"""What a name, attribute or call refers to, across modules, on demand."""
