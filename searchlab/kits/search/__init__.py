"""Turns any `search.Problem` into an assignment. An author starts from `Search`, in kit.py."""

from searchlab.kits.search.kit import Search

__all__ = ["Search"]
