"""The clients, in the one of their two forms that this folder is named for."""
