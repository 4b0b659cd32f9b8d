"""The searchlab autograder: submission -> worker -> judge -> result -> writers."""
