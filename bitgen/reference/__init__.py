"""Binary-field arithmetic on Python integers. It imports nothing from the generator, so it can judge it."""
