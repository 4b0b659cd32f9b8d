"""The term's folder: the only code that knows what its files are called and hold."""
