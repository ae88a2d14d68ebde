"""Cells -> one HTML tree."""
