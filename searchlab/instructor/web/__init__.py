"""`searchlab mark`: the class's pages with forms on them. No student's code is ever run here."""
