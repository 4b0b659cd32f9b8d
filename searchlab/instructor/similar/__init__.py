"""`searchlab similar`: ranks pairs of programs for a person to look at. It changes no grade."""
