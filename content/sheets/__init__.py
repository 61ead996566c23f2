"""Import and export of content as CSV and XLSX."""
