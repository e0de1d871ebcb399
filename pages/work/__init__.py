"""Sharing one process among a hall: whose turn it is, and what is kept in memory. Nothing here draws."""
