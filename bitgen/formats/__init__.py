"""Circuit files: NIST's straight-line programs, Bristol Fashion and BLIF."""
