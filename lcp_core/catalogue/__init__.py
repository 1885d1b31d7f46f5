"""What plugins declare besides features, and how the files that they name are had."""
