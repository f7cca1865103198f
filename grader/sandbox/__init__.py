"""Runs a student's program. Only inputs go in: what is expected, and the comparison, stay outside."""
