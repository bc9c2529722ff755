"""Chooses a recursion for each size of product, bottom up.

Counting gates by formula misses those that sub-products share or never use. So formulas only shortlist the
rules; each one on the list is built, merged and trimmed, and then costed as it really is.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ZERO, Call, Circuit, Gate, Port, Wires
from bitgen.memory import collector_paused
from bitgen.passes.allocate import allocate
from bitgen.passes.cost import block_cost
from bitgen.passes.fuse import fuse
from bitgen.passes.layout import Block, lay_out
from bitgen.passes.schedule import candidate_orders
from bitgen.passes.shorten import shorten
from bitgen.passes.simplify import remove_dead
from bitgen.passes.sums import fused_size
from bitgen.products.bilinear import BilinearBuilder, sample_inputs
from bitgen.products.rules import Rule, rules_for
from bitgen.runtime import cache
from bitgen.targets import Goal, Machine

_MOVES_A_GATE, _MOVES_A_PART, _LAST_MOVES = 10, 12_000, 50_000
_SLOWDOWN_BETWEEN_CALLS = 2
_UNHIDDEN_SHARE = 0.3  # of the time of all units but the busiest
_SHORTLIST = 4
_SHORTLIST_MARGIN = 1.08
_GLUE_AFTER_FUSION = 0.62  # of the XORs around the sub-products


class _Plan(NamedTuple):
    cost: float
    rule: Rule
    circuit: Circuit


@lru_cache(maxsize=64)
@collector_paused()
def polymul(size: int, goal: Goal) -> Circuit:
    """The best product of two polynomials of `size` coefficients that the search finds, in two-input gates."""
    if goal.machine:
        return _plan(size, goal).circuit

    def search() -> bytes:
        circuit = _plan(size, goal).circuit
        if goal.gate_inputs == 2:
            circuit = _shortened(_polished(size, goal), _LAST_MOVES)
        return json.dumps([circuit.nodes, circuit.results]).encode()

    key = ["polymul", size, goal.gate_inputs, cache.generator_fingerprint()]
    nodes, results = json.loads(cache.cached_file(key, ".json", search).read_bytes() if size > 16 else search())
    gates = tuple(Gate(table, tuple(operands)) for table, operands in nodes)
    inputs = Port("a", size), Port("b", size)
    return Circuit(f"polymul{size}", inputs, gates, (Port("out", 2 * size - 1),), tuple(results))


@lru_cache(maxsize=256)
def _polished(size: int, goal: Goal) -> Circuit:
    """The chosen plan again, with a local search on each product that it uses."""
    plan = _plan(size, goal)
    rebuilt = _build(plan.rule, size, lambda part: _polished(part, goal))
    return _shortened(min(plan.circuit, rebuilt, key=lambda circuit: circuit.gate_count), _MOVES_A_PART)


def _shortened(product: Circuit, most_moves: int) -> Circuit:
    moves = min(_MOVES_A_GATE * product.gate_count, most_moves)
    return shorten(product, sample_inputs(len(product.input_wires)), moves)


@lru_cache(maxsize=1024)
def _plan(size: int, goal: Goal) -> _Plan:
    keep_calls = goal.machine is not None and size > goal.machine.largest_straight_product
    # With calls, one level at a time works in place and keeps its data in the cache; several at once do not.
    rules = rules_for(size, thorough=goal.machine is None, most_levels=1 if keep_calls else 2 if goal.machine else 5)
    outlines = [(rule, _outline(rule, size, goal)) for rule in rules]
    estimates = sorted((_estimate(outline, goal, keep_calls), i) for i, (_, outline) in enumerate(outlines))
    shortlist = [outlines[i] for cost, i in estimates[:_SHORTLIST] if cost <= _SHORTLIST_MARGIN * estimates[0][0]]
    plans = []
    for rule, outline in shortlist:
        circuit = outline if keep_calls else _build(rule, size, lambda part: _plan(part, goal).circuit)
        plans.append(_Plan(_cost(circuit, goal), rule, circuit))
    return min(plans, key=lambda plan: plan.cost)


def _outline(rule: Rule, size: int, goal: Goal) -> Circuit:
    """The rule's own gates, around calls."""
    builder = Builder(f"polymul{size}", a=size, b=size)
    made: dict[tuple[int, ...], Wires] = {}

    def multiply(f: Wires, g: Wires) -> Wires:
        if (*f, *g) not in made:
            made[*f, *g] = builder.call(_plan(len(f), goal).circuit, f, g) if f else []
        return made[*f, *g]

    return _finish(builder, rule(builder, multiply, *builder.inputs.values()), size)


def _build(rule: Rule, size: int, part: Callable[[int], Circuit]) -> Circuit:
    builder = BilinearBuilder(f"polymul{size}", size)

    def multiply(f: Wires, g: Wires) -> Wires:
        return builder.copy_in(part(len(f)), f, g) if f else []

    return _finish(builder, rule(builder, multiply, *builder.inputs.values()), size)


def _finish(builder: Builder, coefficients: Wires, size: int) -> Circuit:
    return remove_dead(builder.finish(out=[*coefficients, *[ZERO] * size][: 2 * size - 1]))


def _cost_of_calls(circuit: Circuit, goal: Goal) -> float:
    return sum(_plan(len(node.operands) // 2, goal).cost for node in circuit.nodes if isinstance(node, Call))


def _estimate(outline: Circuit, goal: Goal, keep_calls: bool) -> float:
    gates = sum(isinstance(node, Gate) for node in outline.nodes) * (_GLUE_AFTER_FUSION if goal.gate_inputs == 3 else 1)
    machine = goal.machine
    gate_cost = 1 if machine is None else machine.store_cost if keep_calls else machine.gate_cost
    return gates * gate_cost + _cost_of_calls(outline, goal)


def _cost(circuit: Circuit, goal: Goal) -> float:
    if goal.machine is None:
        return fused_size(circuit) if goal.gate_inputs == 3 else circuit.gate_count
    stages = lay_out(fuse(circuit) if goal.gate_inputs == 3 else circuit)
    own = sum(_block_time(stage, goal.machine) for stage in stages if isinstance(stage, Block))
    # Between calls the data has left the registers, often the first cache too, and nothing hides the wait.
    return own * (_SLOWDOWN_BETWEEN_CALLS if len(stages) > 1 else 1) + _cost_of_calls(circuit, goal)


def _block_time(block: Block, machine: Machine) -> float:
    order = next(candidate_orders(block, machine.registers))
    cost = block_cost(allocate(block, order, machine)[0], machine)
    busy = cost.gates * machine.gate_cost + cost.loads * machine.load_cost + cost.stores * machine.store_cost
    return cost.cycles + _UNHIDDEN_SHARE * (busy - cost.cycles)
