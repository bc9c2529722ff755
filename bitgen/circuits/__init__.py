"""Constructions of circuits for polynomial, field and counting operations."""
