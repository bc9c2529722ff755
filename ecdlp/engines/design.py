"""The walk as an operation of bitgen: the step's formulas, lowered into the walk's frame."""

from bitgen.errors import InputError
from bitgen.operations import Design, Piece
from bitgen.request import Request
from ecdlp.walks.classes import HASH_ROUNDS
from ecdlp.walks.formulas import koblitz_programs, whole_step
from ecdlp.walks.koblitz import best_basis
from ecdlp.walks.rules import STANDARD_RULE, Frobenius


def step_design(request: Request, a: int = 0, rule: Frobenius = STANDARD_RULE) -> Design:
    if request.word == 32:
        raise InputError("the walk needs words of at least 64 bits; leave out --word 32")
    field = request.require_field()
    basis_name = request.basis or best_basis(field.m)
    in_normal_basis = basis_name == "normal"
    basis = request.normal_basis if in_normal_basis else request.polynomial_basis
    runs = {"step_begin": 1, "step_end": 1, "invert": 1 / request.batch}
    programs = koblitz_programs(field.m, a, rule, with_normal_x=not in_normal_basis)
    return Design(
        f"Pollard rho on y^2 + xy = x^3 + {'x^2 + ' * a}1 over GF(2^{field.m}), in {basis_name} basis.",
        tuple(Piece.of_program(program, basis, runs.get(program.name, 0)) for program in programs),
        template="c/walk.c.j2",
        context={"m": field.m, "in_normal_basis": in_normal_basis, "hash_rounds": HASH_ROUNDS},
        cycles_per_lane=True,
        whole=lambda: Piece.of_program(whole_step(field.m, a, rule), basis),
    )
