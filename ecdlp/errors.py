"""The ways in which a search ends without a logarithm."""


class NoSolution(Exception):
    """Q is not a multiple of P."""


class Unsolved(Exception):
    """A limit was reached first."""

    def __init__(self, message: str, iterations: int = 0, seconds: float = 0.0) -> None:
        super().__init__(message)
        self.iterations = iterations
        self.seconds = seconds
