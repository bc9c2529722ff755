"""Printers from routines to source text."""
