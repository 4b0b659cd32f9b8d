"""`searchlab quiz`: a sheet for each student about their own code, and the keys."""
