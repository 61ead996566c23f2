"""Models, remote and local. Nothing here needs the database."""
