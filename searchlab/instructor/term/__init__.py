"""The commands on a term, each as its steps in order."""
