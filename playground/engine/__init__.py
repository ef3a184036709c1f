"""Schedules, methods, the descent loop and its verdicts, for any objective."""
