"""The outcomes of checks as text, as JSON and as a web page."""
