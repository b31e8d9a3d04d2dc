# Written by generate.py from _async/__init__.py. Do not edit.
"""The clients, in the one of their two forms that this folder is named for."""
