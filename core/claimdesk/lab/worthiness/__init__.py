"""Check-worthiness: sections 3.1 and 4.1 of the paper."""
