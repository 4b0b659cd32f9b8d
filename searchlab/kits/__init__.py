"""Ready-made checks, pages and studies, for whole kinds of assignment."""
