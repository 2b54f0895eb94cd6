"""Dates, counts and money: reading them from words, and choosing an incident's own."""
