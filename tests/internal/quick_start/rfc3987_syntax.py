"""Keeps jsonschema from building an optional parser, which slows each start of nbgrader."""

raise ImportError
