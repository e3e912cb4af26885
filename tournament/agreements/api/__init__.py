"""The JSON routes. They call the same services as the pages."""
