"""Calls that change a field without being sent its new value."""
