"""Looking after a home and its plugins: listings, upkeep, export and conformance."""
