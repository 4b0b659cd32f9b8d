"""What people read. The marking app serves these pages, and grade-class writes them as files."""
