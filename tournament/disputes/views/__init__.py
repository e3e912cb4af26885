"""The pages, a module for each stage of a case."""
