"""What is known about a term, as plain values. Nothing here reads or writes a file."""
