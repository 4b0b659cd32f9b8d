"""Takes a class from Canvas's API, and sends grades to it. Only commands.py imports this."""
