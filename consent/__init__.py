"""People, how they prove who they are, what they agreed to, and their rights over their data."""
