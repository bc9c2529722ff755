"""Pure functions from one program to another, from a circuit down to a routine."""
