"""What every request passes through: middleware, error pages, forms, and the JSON and limits of the API."""
