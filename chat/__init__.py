"""The turn, and the pages, API and socket through which a person takes one."""
