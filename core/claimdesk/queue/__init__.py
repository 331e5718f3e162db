"""Claims to work through: their status, decisions, signs and reports."""
