"""The checks, which are the search kit's."""
