"""What a name, class or annotation refers to, across modules, on demand."""
