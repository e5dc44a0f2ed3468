"""A deck as a file to keep, or as a sheet to print."""
