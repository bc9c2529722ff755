"""The walk as an operation of bitgen: the step's formulas, lowered into the walk's frame."""

from bitgen.errors import Unavailable
from bitgen.lower import lower
from bitgen.operations import Design
from bitgen.request import Request
from ecdlp.walks.classes import HASH_ROUNDS
from ecdlp.walks.formulas import koblitz_programs


def step_design(request: Request, a: int = 0) -> Design:
    if request.basis == "polynomial":
        raise Unavailable("the walk in polynomial basis is not supported yet; use --basis normal")
    basis = request.normal_basis
    per_iteration = {"step_begin": 1, "step_end": 1, "invert": 1 / request.batch}
    return Design(
        f"Pollard rho on y^2 + xy = x^3 + {'x^2 + ' * a}1 over GF(2^{basis.m}), in type-II normal basis.",
        {lower(program, basis): per_iteration.get(name, 0) for name, program in koblitz_programs(a).items()},
        template="c/walk.c.j2",
        context={"m": basis.m, "hash_rounds": HASH_ROUNDS},
        outputs_may_be_inputs=False,
        cycles_per_lane=True,
    )
