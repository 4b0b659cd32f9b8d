"""Grades in, files and text out: one module for each format. They change no grade."""
