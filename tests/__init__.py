"""The graded checks. Each assignment has a folder, with its probes, its oracle and its checks."""
