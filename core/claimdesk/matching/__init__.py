"""The library of fact-checks, its index, and matching posts against it."""
