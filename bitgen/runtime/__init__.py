"""Detects the processor, and compiles, caches and loads generated code."""
