"""Holds the manual against the program; see tools/check_manual.py."""
