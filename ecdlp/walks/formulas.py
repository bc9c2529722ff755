"""The Koblitz step and the group law as field programs. Every generated kernel is lowered from these.

An addition is cut in two at its division, so that a batch can share one inversion (Montgomery's trick).
The first half multiplies its denominator into a running product, and scales its numerator by the product
so far. After the inversion the second halves run in reverse order, each peeling its denominator off again.

Infinity is (0, 0), which lies on no curve with b = 1.
"""

from collections.abc import Sequence
from math import gcd

from bitgen.ir.program import Kind, Program
from bitgen.ir.tracer import Bit, Count, Element, Value, nonzero, normal_coordinates, trace
from ecdlp.walks.rules import Frobenius

_ELEMENT, _FACTOR, _BIT, _COUNT = Kind.ELEMENT, Kind.FACTOR, Kind.BIT, Kind.COUNT
_POINT = {"x": _ELEMENT, "y": _ELEMENT}
_ADDEND = {"other_x": _ELEMENT, "other_y": _ELEMENT}
_HALFWAY = {"denominator": _ELEMENT, "numerator": _FACTOR}


def _look_up(table: Sequence[int], weight: Count) -> Bit | int:
    """table[weight], as a decision diagram. The table's length is a power of two."""
    half = len(table) // 2
    if not half:
        return table[0]
    if table[:half] == table[half:]:
        return _look_up(table[:half], weight)
    chosen: Bit = weight.bit(half.bit_length() - 1).select(
        _look_up(table[half:], weight), _look_up(table[:half], weight)
    )
    return chosen


def _frobenius_by_weight(element: Element, weight: Count, rule: Frobenius, m: int) -> Element:
    """Square as often as the rule says, without a branch: one conditional Frobenius for each bit of the choice."""
    least = min(rule.powers)
    stride = gcd(*(power - least for power in rule.powers)) or 1
    strides = [(rule.power_for(w) - least) // stride for w in range(1 << m.bit_length())]
    element = element.frobenius(least)
    for position in range(max(strides).bit_length()):
        condition = _look_up([count >> position & 1 for count in strides], weight)
        shifted = element.frobenius(stride << position)
        element = condition.select(shifted, element) if isinstance(condition, Bit) else (element, shifted)[condition]
    return element


def _defer_division(numerator: Element, denominator: Element, product: Element) -> tuple[Element, Element, Element]:
    # One zero would wipe out the product for the whole batch.
    denominator = nonzero(denominator)
    return denominator, numerator * product, denominator * product


def _divide(numerator: Element, denominator: Element, inverse: Element) -> tuple[Element, Element]:
    """The quotient, and the inverse of the product before this denominator joined it."""
    remaining = denominator * inverse
    return numerator * inverse, remaining


def _third_point(x: Element, y: Element, slope: Element, x_sum: Element, a: int) -> tuple[Element, Element]:
    """The sum of (x, y) and a second point, given the line's slope and the sum of the two x."""
    new_x = slope.square() + slope + x_sum + a
    return new_x, slope * (x + new_x) + new_x + y


def _chord(x: Element, y: Element, weight: Count, rule: Frobenius, m: int) -> tuple[Element, Element]:
    """The rise and the run from a point to the conjugate that the walk adds to it."""
    run = x + _frobenius_by_weight(x, weight, rule, m)
    return y + _frobenius_by_weight(y, weight, rule, m), run


def whole_step(m: int, a: int, rule: Frobenius) -> Program:
    """One step of one walk, with an inversion of its own."""

    def step(x: Element, y: Element) -> tuple[Element, Element]:
        rise, run = _chord(x, y, normal_coordinates(x).weight(), rule, m)
        return _third_point(x, y, rise / run, run, a)

    return trace("step", step, {"a": _ELEMENT, "b": _ELEMENT}, {"out0": _ELEMENT, "out1": _ELEMENT})


def koblitz_programs(m: int, a: int, rule: Frobenius, with_normal_x: bool) -> tuple[Program, ...]:
    """The pieces of a batched walk on y² + xy = x³ + ax² + 1 over GF(2^m).

    The class hash is of x in normal basis, so a kernel in another basis asks for that as well.
    """

    def step_begin(x: Element, y: Element, cutoff: Count, product: Element) -> tuple[Value, ...]:
        normal_x = normal_coordinates(x)
        weight = normal_x.weight()
        rise, run = _chord(x, y, weight, rule, m)
        distinguished = (weight <= cutoff) & ~weight.is_zero()
        return *[normal_x] * with_normal_x, distinguished, run.is_zero(), *_defer_division(rise, run, product)

    def step_end(
        x: Element, y: Element, denominator: Element, numerator: Element, inverse: Element
    ) -> tuple[Element, ...]:
        slope, remaining = _divide(numerator, denominator, inverse)
        return *_third_point(x, y, slope, denominator, a), remaining

    def add_begin(x: Element, y: Element, other_x: Element, other_y: Element, product: Element) -> tuple[Element, ...]:
        tangent = (x + other_x).is_zero()
        numerator = tangent.select(x.square() + y, y + other_y)
        return _defer_division(numerator, tangent.select(x, x + other_x), product)

    def add_end(
        x: Element,
        y: Element,
        other_x: Element,
        other_y: Element,
        denominator: Element,
        numerator: Element,
        inverse: Element,
    ) -> tuple[Element, ...]:
        slope, remaining = _divide(numerator, denominator, inverse)
        opposite = (x + other_x).is_zero() & (x + y + other_y).is_zero()
        first_infinite = x.is_zero() & y.is_zero()
        other_infinite = other_x.is_zero() & other_y.is_zero()
        total = (
            first_infinite.select(other, other_infinite.select(first, opposite.select(0, third)))
            for first, other, third in zip(
                (x, y), (other_x, other_y), _third_point(x, y, slope, x + other_x, a), strict=True
            )
        )
        return *total, remaining

    begun = _HALFWAY | {"next": _FACTOR}
    ended = _POINT | {"next": _FACTOR}
    flags = {"normal_x": Kind.COORDINATES} if with_normal_x else {}
    flags |= {"distinguished": _BIT, "stuck": _BIT}
    return (
        trace("step_begin", step_begin, _POINT | {"cutoff": _COUNT, "product": _FACTOR}, flags | begun),
        trace("step_end", step_end, _POINT | _HALFWAY | {"inverse": _FACTOR}, ended),
        trace("add_begin", add_begin, _POINT | _ADDEND | {"product": _FACTOR}, begun),
        trace("add_end", add_end, _POINT | _ADDEND | _HALFWAY | {"inverse": _FACTOR}, ended),
        trace("invert", Element.inverse, {"product": _FACTOR}, {"next": _FACTOR}),
        trace("empty_product", lambda unused: 1, {"unused": _FACTOR}, {"next": _FACTOR}),
    )
