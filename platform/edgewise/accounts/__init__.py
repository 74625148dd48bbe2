"""Organisations, members and their roles, and who may see what."""
