"""Each module here writes the one result in the form that one platform reads."""
