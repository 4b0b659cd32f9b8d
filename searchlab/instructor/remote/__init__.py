"""`collect`, `update` and `return`: all that reaches the students' repositories."""
