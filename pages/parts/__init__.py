"""Widgets and charts that the pages share."""
