"""The searchlab autograder: snapshot -> worker -> judge -> result -> writers."""
