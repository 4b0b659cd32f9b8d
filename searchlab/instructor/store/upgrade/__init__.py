"""Opens the folders of earlier formats. What they held is moved into backups/, not deleted."""
