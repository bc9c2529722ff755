"""The Koblitz step and the group law as field programs. Every generated kernel is lowered from these.

An addition is cut in two at its division, so that a batch can share one inversion (Montgomery's trick).
The first half multiplies its denominator into a running product, and scales its numerator by the product
so far. After the inversion the second halves run in reverse order, each peeling its denominator off again.

Infinity is (0, 0), which lies on no curve with b = 1.
"""

from bitgen.ir.program import Bit, Count, Element, Kind, Program, trace
from ecdlp.walks.koblitz import POWERS

_ELEMENT, _FACTOR, _BIT, _COUNT = Kind.ELEMENT, Kind.FACTOR, Kind.BIT, Kind.COUNT
_POINT = {"x": _ELEMENT, "y": _ELEMENT}
_ADDEND = {"other_x": _ELEMENT, "other_y": _ELEMENT}
_HALFWAY = {"denominator": _ELEMENT, "numerator": _FACTOR}


def _frobenius_by_weight(element: Element, weight: Count) -> Element:
    """Square POWERS[⌊weight/2⌋ mod 8] times, without a branch."""
    element = element.frobenius(POWERS.start)
    for position in range(len(POWERS).bit_length() - 1):
        element = weight.bit(position + 1).select(element.frobenius(POWERS.step << position), element)
    return element


def _defer_division(numerator: Element, denominator: Element, product: Element) -> tuple[Element, Element, Element]:
    # One zero would wipe out the product for the whole batch.
    denominator = denominator.nonzero()
    return denominator, numerator * product, denominator * product


def _divide(numerator: Element, denominator: Element, inverse: Element) -> tuple[Element, Element]:
    """The quotient, and the inverse of the product before this denominator joined it."""
    remaining = denominator * inverse
    return numerator * inverse, remaining


def _third_point(x: Element, y: Element, slope: Element, x_sum: Element, a: int) -> tuple[Element, Element]:
    """The sum of (x, y) and a second point, given the line's slope and the sum of the two x."""
    new_x = slope.square() + slope + x_sum + x.constant(a)
    return new_x, slope * (x + new_x) + new_x + y


def koblitz_programs(a: int) -> dict[str, Program]:
    """The pieces of a walk on y² + xy = x³ + ax² + 1."""

    def step_begin(x: Element, y: Element, cutoff: Count, product: Element) -> tuple[Bit | Element, ...]:
        weight = x.weight()
        run = x + _frobenius_by_weight(x, weight)
        rise = y + _frobenius_by_weight(y, weight)
        distinguished = (weight <= cutoff) & ~weight.is_zero()
        return distinguished, run.is_zero(), *_defer_division(rise, run, product)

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
            first_infinite.select(other, other_infinite.select(first, opposite.select(x.constant(0), third)))
            for first, other, third in zip(
                (x, y), (other_x, other_y), _third_point(x, y, slope, x + other_x, a), strict=True
            )
        )
        return *total, remaining

    begun = _HALFWAY | {"next": _FACTOR}
    ended = _POINT | {"next": _FACTOR}
    flags = {"distinguished": _BIT, "stuck": _BIT}
    programs = (
        trace("step_begin", step_begin, _POINT | {"cutoff": _COUNT, "product": _FACTOR}, flags | begun),
        trace("step_end", step_end, _POINT | _HALFWAY | {"inverse": _FACTOR}, ended),
        trace("add_begin", add_begin, _POINT | _ADDEND | {"product": _FACTOR}, begun),
        trace("add_end", add_end, _POINT | _ADDEND | _HALFWAY | {"inverse": _FACTOR}, ended),
        trace("invert", Element.inverse, {"product": _FACTOR}, {"next": _FACTOR}),
        trace("empty_product", lambda unused: unused.constant(1), {"unused": _FACTOR}, {"next": _FACTOR}),
    )
    return {program.name: program for program in programs}
