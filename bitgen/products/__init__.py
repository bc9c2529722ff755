"""Products of polynomials over GF(2): the recursions, and the search among them."""
