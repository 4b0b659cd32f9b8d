"""The sheets, the gradebook and the app propose decisions. One gate lets them into the record."""
