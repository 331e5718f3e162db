"""Data sets, metrics, and the training of the shipped models."""
