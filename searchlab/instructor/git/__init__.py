"""The only code that touches a repository."""
