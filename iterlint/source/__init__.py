"""Finding files, reading them and cutting them into statements."""
