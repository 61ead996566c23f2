"""The admin pages that span apps: access, releases, trying a message, quality and figures."""
