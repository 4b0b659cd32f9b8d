"""Facts and the time in, grades out. Nothing here reads or writes a file, or asks the time."""
