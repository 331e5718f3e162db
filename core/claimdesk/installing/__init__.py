"""Installing libraries. All but `extras` run before any is there, on the standard library."""
