"""The passes in order: from circuits to routines for one machine."""

from collections.abc import Collection, Iterable

from bitgen.ir.circuit import Circuit, transform
from bitgen.ir.routine import Instruction, Invoke, Routine, StraightLine, parameters
from bitgen.passes.allocate import allocate
from bitgen.passes.cost import block_cost
from bitgen.passes.fuse import fuse
from bitgen.passes.layout import Block, lay_out
from bitgen.passes.schedule import candidate_orders
from bitgen.passes.simplify import simplify
from bitgen.passes.split import split_long_blocks
from bitgen.targets import Machine


def optimise(circuits: Iterable[Circuit], gate_inputs: int) -> list[Circuit]:
    return transform(circuits, lambda circuit: fuse(simplify(circuit)) if gate_inputs == 3 else simplify(circuit))


def compile_circuits(
    circuits: Iterable[Circuit], machine: Machine, overlapping: Collection[Circuit] = ()
) -> list[Routine]:
    """One routine for each circuit. What they call is compiled once and shared.

    The routines of the `overlapping` circuits may be given one array as both an input and an output.
    """
    callees: dict[Circuit, Routine] = {}

    def compile_one(circuit: Circuit, overlap: bool) -> Routine:
        stages: list[StraightLine | Invoke] = []
        scratch_words = 0
        for stage in lay_out(circuit, overlap):
            if isinstance(stage, Block):
                instructions, words = _best_allocation(stage, machine)
                stages.append(StraightLine(tuple(instructions)))
            else:
                if stage.callee not in callees:
                    callees[stage.callee] = compile_one(stage.callee, overlap=False)
                callee = callees[stage.callee]
                arguments = tuple(stage.ports[parameter.name] for parameter in callee.parameters)
                stages.append(Invoke(callee, arguments, stage.first_free_word))
                words = stage.first_free_word + callee.scratch_words
            scratch_words = max(scratch_words, words)
        routine = Routine(circuit.name, parameters(circuit.inputs, circuit.outputs), tuple(stages), scratch_words)
        return split_long_blocks(routine, machine.longest_block, machine.registers)

    return [compile_one(circuit, circuit in overlapping) for circuit in circuits]


def _best_allocation(block: Block, machine: Machine) -> tuple[list[Instruction], int]:
    def traffic(allocation: tuple[list[Instruction], int]) -> float:
        cost = block_cost(allocation[0], machine)
        return cost.loads * machine.load_cost + cost.stores * machine.store_cost + cost.moves * machine.gate_cost

    orders = candidate_orders(block, machine.registers)
    return min((allocate(block, order, machine) for order in orders), key=traffic)
