"""The finished document -> a PDF or an HTML page."""
