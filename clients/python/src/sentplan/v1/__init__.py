"""The messages and stubs of the protos, written by generate.py."""
