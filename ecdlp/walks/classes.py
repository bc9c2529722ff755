"""The 64-bit hash of a point's class under negation and Frobenius."""

# Each round is h = (h ^ h >> shift) * multiplier: the finaliser of SplitMix64, which is a bijection.
HASH_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_LIMB = 2**64 - 1


def class_hash(normal_x: int, m: int) -> int:
    """Negation leaves x alone and Frobenius rotates its normal coordinates, so the least rotation is hashed."""
    doubled = normal_x << m | normal_x
    least = min(doubled >> shift & (1 << m) - 1 for shift in range(m))
    state = 0
    for start in range(0, m, 64):
        state ^= least >> start & _LIMB
        for shift, multiplier in HASH_ROUNDS:
            state = (state ^ state >> shift) * multiplier & _LIMB
    return state
