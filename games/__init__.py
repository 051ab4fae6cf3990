"""The rules of the games. No module here imports Discord, performs I/O or reads a clock."""
