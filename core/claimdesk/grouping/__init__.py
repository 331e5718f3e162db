"""Posts that make one claim, taken together."""
