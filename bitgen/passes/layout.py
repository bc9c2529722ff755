"""Cuts a circuit at its calls, and gives a place in memory to every wire that crosses a cut.

Time counts stages: the gates before the first call run at time 0, that call at 1, the next gates at 2.
Copies are avoided where possible. A call reads its arguments where they lie if they are contiguous, and
writes straight into an output port if its results end up there.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from bitgen.ir import truth
from bitgen.ir.circuit import ONE, ZERO, Call, Circuit, Gate, Wire, Wires, split
from bitgen.ir.routine import SCRATCH, Address


@dataclass
class Block:
    """Gates between two calls, in a valid order. A copy from memory to memory is a COPY gate."""

    gates: dict[Wire, Gate] = field(default_factory=dict)
    sources: dict[Wire, Address] = field(default_factory=dict)
    stores: dict[Wire, list[Address]] = field(default_factory=dict)
    overwrites: dict[Address, list[Wire]] = field(default_factory=dict)  # the sources that a store destroys
    expiring: set[Wire] = field(default_factory=set)  # sources whose scratch word is free after this block
    first_free_word: int = 0


class PlacedCall(NamedTuple):
    callee: Circuit
    ports: dict[str, Address]
    first_free_word: int


def lay_out(circuit: Circuit, outputs_may_be_inputs: bool = False) -> list[Block | PlacedCall]:
    """An output always shares memory with an input of its name, and with the flag may share with any."""
    return _Layout(circuit, outputs_may_be_inputs).stages()


@dataclass
class _Region:
    """Contiguous scratch words, and when they are in use."""

    size: int
    first_time: int
    last_time: int
    offset: int = 0


def _block_at_or_after(time: int) -> int:
    return time + time % 2


class _Layout:
    def __init__(self, circuit: Circuit, outputs_may_be_inputs: bool) -> None:
        self._gates: dict[Wire, Gate] = {}
        self._calls: dict[int, tuple[Call, Wires]] = {}
        self._defined = dict.fromkeys(circuit.input_wires, -1)
        self._last_use: dict[Wire, int] = {}
        self._end = self._scan(circuit)

        # Until the regions are packed, each is a buffer of its own.
        self._regions: dict[str, _Region] = {}
        self._homes: dict[Wire, Address] = {}
        self._stores: list[tuple[int, Wire, Address]] = []
        self._call_ports: defaultdict[int, dict[str, Address]] = defaultdict(dict)
        self._outputs = split(circuit.outputs, circuit.results)
        self._occupants: defaultdict[Address, list[Wire]] = defaultdict(list)  # of an output word, before it
        for name, wires in split(circuit.inputs, circuit.input_wires).items():
            for i, wire in enumerate(wires):
                self._homes[wire] = Address(name, i)
                for output in self._outputs:
                    if outputs_may_be_inputs or output == name:
                        self._occupants[Address(output, i)].append(wire)

        self._place_results()
        self._place_outputs()
        self._place_arguments()
        self._place_survivors()
        self._pack_regions()

    def _scan(self, circuit: Circuit) -> int:
        """Find when each wire is defined and last read. Returns the time of the last block."""
        time = 0
        for first, node in circuit.numbered():
            if isinstance(node, Gate):
                self._gates[first] = node
                self._defined[first] = time
                self._last_use.update(dict.fromkeys(node.operands, time))
            else:
                results = range(first, first + len(node.callee.results))
                self._calls[time + 1] = node, results
                self._defined.update(dict.fromkeys(results, time + 1))
                self._last_use.update(dict.fromkeys(node.operands, time + 1))
                time += 2
        self._last_use.update({wire: time for wire in circuit.results if wire not in self._gates})
        return time

    def _dies(self, wire: Wire) -> int:
        return self._last_use.get(wire, self._defined[wire])

    def _free_from(self, address: Address) -> int:
        return max((self._dies(wire) for wire in self._occupants[address]), default=-1)

    def _new_region(self, size: int, first_time: int, last_time: int) -> Address:
        name = f"region {len(self._regions)}"
        self._regions[name] = _Region(size, first_time, last_time)
        return Address(name, 0)

    def _place_results(self) -> None:
        destinations = {w: Address(name, i) for name, ws in self._outputs.items() for i, w in enumerate(ws)}
        claimed: set[Address] = set()
        for time, (call, results) in self._calls.items():
            for name, wires in split(call.callee.outputs, results).items():
                start = next((_moved(destinations[w], -i) for i, w in enumerate(wires) if w in destinations), None)
                words = [_moved(start, i) for i in range(len(wires))] if start else []
                if start and all(self._can_claim(word, time) and word not in claimed for word in words):
                    claimed.update(words)
                    for wire, word in zip(wires, words, strict=True):
                        self._occupants[word].append(wire)
                else:
                    start = self._new_region(len(wires), time, max(map(self._dies, wires)))
                self._homes.update({wire: _moved(start, i) for i, wire in enumerate(wires)})
                self._call_ports[time][name] = start

    def _can_claim(self, word: Address, time: int) -> bool:
        return 0 <= word.offset < len(self._outputs[word.buffer]) and self._free_from(word) < time

    def _place_outputs(self) -> None:
        for name, wires in self._outputs.items():
            for i, wire in enumerate(wires):
                address = Address(name, i)
                if self._homes.get(wire) == address:
                    continue
                time = self._end
                if wire in self._gates:
                    time = _block_at_or_after(max(self._defined[wire], self._free_from(address)))
                    if time == self._defined[wire]:
                        self._homes.setdefault(wire, address)
                    else:
                        self._last_use[wire] = max(self._dies(wire), time)
                self._stores.append((time, wire, address))

    def _place_arguments(self) -> None:
        for time, (call, _) in self._calls.items():
            for name, wires in split(call.callee.inputs, call.operands).items():
                start = self._homes.get(wires[0])
                if not start or any(self._homes.get(w) != _moved(start, i) for i, w in enumerate(wires)):
                    start = self._gather(wires, time)
                self._call_ports[time][name] = start

    def _gather(self, wires: Wires, call_time: int) -> Address:
        start = self._new_region(len(wires), call_time - 1, call_time)
        region = self._regions[start.buffer]
        for i, wire in enumerate(wires):
            time = call_time - 1
            if wire in self._gates and wire not in self._homes:
                time = self._defined[wire]
                self._homes[wire] = _moved(start, i)
                region.first_time = min(region.first_time, time)
                region.last_time = max(region.last_time, self._dies(wire))
            self._stores.append((time, wire, _moved(start, i)))
        return start

    def _place_survivors(self) -> None:
        """Gates that a later block reads."""
        lifetimes: defaultdict[tuple[int, int], list[Wire]] = defaultdict(list)
        for wire in self._gates:
            if wire not in self._homes and self._dies(wire) > self._defined[wire]:
                lifetimes[self._defined[wire], self._dies(wire)].append(wire)
        for (born, dies), wires in lifetimes.items():
            start = self._new_region(len(wires), born, dies)
            for i, wire in enumerate(wires):
                self._homes[wire] = _moved(start, i)
                self._stores.append((born, wire, self._homes[wire]))

    def _pack_regions(self) -> None:
        """First fit, longest-lived first, so that callees find their scratch memory low down."""
        packed: list[_Region] = []
        for region in sorted(self._regions.values(), key=lambda r: (-r.last_time, r.first_time)):
            for other in sorted(packed, key=lambda r: r.offset):
                at_once = other.first_time <= region.last_time and region.first_time <= other.last_time
                if at_once and other.offset < region.offset + region.size:
                    region.offset = max(region.offset, other.offset + other.size)
            packed.append(region)

    def _resolve(self, address: Address) -> Address:
        region = self._regions.get(address.buffer)
        return Address(SCRATCH, region.offset + address.offset) if region else address

    def _first_free_word(self, time: int) -> int:
        live = (region for region in self._regions.values() if region.first_time <= time <= region.last_time)
        return max((region.offset + region.size for region in live), default=0)

    def stages(self) -> list[Block | PlacedCall]:
        stages: list[Block | PlacedCall] = []
        for time, block in self._blocks().items():
            if block.gates:
                stages.append(block)
            if time < self._end:
                ports = {name: self._resolve(start) for name, start in self._call_ports[time + 1].items()}
                stages.append(PlacedCall(self._calls[time + 1][0].callee, ports, self._first_free_word(time + 1)))
        return stages

    def _blocks(self) -> dict[int, Block]:
        blocks = {time: Block(first_free_word=self._first_free_word(time)) for time in range(0, self._end + 1, 2)}
        for wire, gate in self._gates.items():
            blocks[self._defined[wire]].gates[wire] = gate
        fresh_wires = count(max(self._defined, default=ONE) + 1)
        for time, wire, address in self._stores:
            block = blocks[time]
            if wire in (ZERO, ONE):
                block.gates[wire] = Gate(wire, ())
            elif wire not in block.gates:
                wire, original = next(fresh_wires), wire
                block.gates[wire] = Gate(truth.COPY, (original,))
            block.stores.setdefault(wire, []).append(self._resolve(address))
            if self._occupants.get(address):
                block.overwrites[address] = self._occupants[address]
        for time, block in blocks.items():
            read = (wire for gate in block.gates.values() for wire in gate.operands if wire not in block.gates)
            block.sources = {wire: self._resolve(self._homes[wire]) for wire in read}
            block.expiring = {w for w, at in block.sources.items() if at.buffer == SCRATCH and self._dies(w) == time}
        return blocks


def _moved(address: Address, words: int) -> Address:
    return Address(address.buffer, address.offset + words)
