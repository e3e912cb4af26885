"""`struggle rehearse`."""
