"""`searchlab grade-class`: intake -> listings and results; + the record -> totals -> exports."""
