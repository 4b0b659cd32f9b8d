"""What people read. The marking app serves these pages, and a sync writes them as files."""
