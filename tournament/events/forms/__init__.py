"""The forms behind pages and API routes. They gather values, and the services judge them."""
