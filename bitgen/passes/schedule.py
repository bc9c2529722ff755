"""Orders a block's gates so that few values have to leave the registers.

No one heuristic suits both a product and a butterfly, so several orders are proposed, and the register
allocator's bill picks among them. All share one rule: a gate whose operands are at hand, and that frees a
register, runs at once. They differ in which gate they aim for when there is none.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bitgen.ir.circuit import Wire
from bitgen.passes.layout import Block

_LOOKAHEAD = 24
_LARGEST_THOROUGH_BLOCK = 5000


def candidate_orders(block: Block, registers: int) -> Iterator[list[Wire]]:
    gates = block.gates
    read = {operand for gate in gates.values() for operand in gate.operands}
    # A gate that reads only sources can wait until it is needed, at no cost.
    anchored = [w for w, gate in gates.items() if w not in read or any(o in gates for o in gate.operands)]
    by_address = sorted(block.stores, key=lambda wire: block.stores[wire][0])
    for goals in (anchored, by_address, by_address[::-1]):
        yield _Scheduler(block, registers).follow(goals)
        yield _Scheduler(block, registers).wander(goals)
        if len(gates) > _LARGEST_THOROUGH_BLOCK:
            return


class _Scheduler:
    def __init__(self, block: Block, registers: int) -> None:
        self._operands = {wire: gate.operands for wire, gate in block.gates.items()}  # of gates yet to run
        self._readers: defaultdict[Wire, list[Wire]] = defaultdict(list)  # likewise
        for wire, operands in self._operands.items():
            for operand in operands:
                self._readers[operand].append(wire)
        self._stored = {*block.sources, *block.stores}
        self._registers = registers
        self._at_hand: dict[Wire, None] = {}  # a guess at the registers' contents, oldest first
        self._order: list[Wire] = []

    def follow(self, goals: Iterable[Wire]) -> list[Wire]:
        """Aim for each goal in turn."""
        for goal in goals:
            self._reach(goal)
        return self._order

    def wander(self, goals: Iterable[Wire]) -> list[Wire]:
        """Aim for the nearest reader of a value at hand, and for the next goal only when all are far."""
        for goal in goals:
            while goal in self._operands:
                self._reach(self._nearest_reader() or goal)
        return self._order

    def _nearest_reader(self) -> Wire | None:
        best, best_distance = None, _LOOKAHEAD
        for wire in reversed(self._at_hand):
            for reader in self._readers[wire][:3]:
                handicap = 2 if wire in self._stored else 0
                distance = handicap + self._distance(reader, best_distance - handicap)
                if distance < best_distance:
                    best, best_distance = reader, distance
        return best

    def _distance(self, goal: Wire, limit: int) -> int:
        """The loads that reaching the goal would take, counted up to the limit."""
        seen, stack, loads = {goal}, [goal], 0
        while stack and loads < limit:
            for operand in self._operands[stack.pop()]:
                if operand not in seen and operand not in self._at_hand:
                    seen.add(operand)
                    loads += 1
                    if operand in self._operands:
                        stack.append(operand)
        return loads

    def _reach(self, goal: Wire) -> None:
        """Run the goal and all that it needs, depth first."""
        stack = [goal]
        while stack:
            waiting = [operand for operand in self._operands.get(stack[-1], ()) if operand in self._operands]
            if waiting:
                stack.append(min(waiting))
            elif (wire := stack.pop()) in self._operands:
                self._run_with_followers(wire)

    def _run_with_followers(self, wire: Wire) -> None:
        stack = self._run(wire)
        while stack:
            reader = stack.pop()
            if reader in self._operands and self._is_free(reader):
                stack += self._run(reader)

    def _is_free(self, wire: Wire) -> bool:
        operands = self._operands[wire]
        if not all(operand in self._at_hand for operand in operands):
            return False
        return not self._readers[wire] or any(len(self._readers[operand]) == 1 for operand in operands)

    def _run(self, wire: Wire) -> list[Wire]:
        """Returns the gates that this one may have made free."""
        self._order.append(wire)
        operands = self._operands.pop(wire)
        for operand in operands:
            self._readers[operand].remove(wire)
        followers = []
        for value in (*operands, wire):
            self._at_hand.pop(value, None)
            if self._readers[value]:
                self._at_hand[value] = None
                followers += self._readers[value][:4]
        while len(self._at_hand) > self._registers:
            del self._at_hand[next(iter(self._at_hand))]
        return followers
