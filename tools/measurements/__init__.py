"""The figures of docs/results.md: a module measures each group, and page.py prints them."""
