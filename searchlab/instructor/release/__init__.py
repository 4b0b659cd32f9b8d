"""`searchlab release`: build the student's copy, audit it, package it, and write it out."""
