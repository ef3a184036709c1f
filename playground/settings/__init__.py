"""The one table of settings behind the widgets, the link and the command line."""
