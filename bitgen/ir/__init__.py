"""The program forms: field programs on top, bit circuits below them, and routines for one machine."""
