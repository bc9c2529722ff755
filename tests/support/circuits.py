"""Random circuits, and a simulator of routines that holds them to their machine's rules."""

from bitgen.ir import truth
from bitgen.ir.builder import Builder
from bitgen.ir.circuit import ONE, ZERO
from bitgen.ir.routine import SCRATCH, Address, Invoke, Load, Store


def random_circuit(random, depth=2, in_place=False):
    builder = Builder(f"random{depth}", a=random.randint(1, 12), b=random.randint(1, 12))
    runs = [list(wires) for wires in builder.inputs.values()]
    wires = [ZERO, ONE, *runs[0], *runs[1]]

    def pick(width):
        """Often a contiguous run with a few changes, as real circuits have."""
        run = random.choice(runs)[random.choice((0, 0, 1)) :]
        noise = random.choice((0, 0, 0.3, 1))
        return [run[i] if i < len(run) and random.random() >= noise else random.choice(wires) for i in range(width)]

    for _ in range(random.randint(1, 4)):
        for _ in range(random.choice((0, 5, 60))):
            table = random.choice((truth.XOR, truth.XOR, truth.AND, random.randrange(16)))
            wires.append(builder.gate(table, random.choice(wires), random.choice(wires[-6:])))
        runs.append(wires[-12:])
        if depth and random.random() < 0.7:
            callee = random_circuit(random, depth - 1)
            runs.append(list(builder.call(callee, *(pick(port.width) for port in callee.inputs))))
            wires += runs[-1]
    first = {"a": pick(len(builder.inputs["a"]))} if in_place else {"out": pick(random.randint(1, 14))}
    return builder.finish(**first, extra=pick(random.randint(1, 14)))


def simulate(routine, machine, memory, bases, scratch, ones):
    """`bases` gives each parameter's first address in `memory`, a dict. Reading an unwritten word fails."""
    bases = bases | {SCRATCH: scratch}
    sizes = {parameter.name: parameter.width for parameter in routine.parameters} | {SCRATCH: routine.scratch_words}
    writable = {parameter.name for parameter in routine.parameters if parameter.written} | {SCRATCH}

    def locate(address):
        assert 0 <= address.offset < sizes[address.buffer]
        return bases[address.buffer] + address.offset

    for stage in routine.stages:
        if isinstance(stage, Invoke):
            assert stage.scratch_offset + stage.callee.scratch_words <= routine.scratch_words
            arguments = {p.name: locate(at) for p, at in zip(stage.callee.parameters, stage.arguments, strict=True)}
            simulate(stage.callee, machine, memory, arguments, scratch + stage.scratch_offset, ones)
            continue
        registers = {}
        for instruction in stage.instructions:
            assert 0 <= instruction.register < machine.registers
            if isinstance(instruction, Load):
                registers[instruction.register] = memory[locate(instruction.address)]
            elif isinstance(instruction, Store):
                assert instruction.address.buffer in writable
                memory[locate(instruction.address)] = registers[instruction.register]
            else:
                operands = instruction.operands
                assert not any(isinstance(o, Address) for o in (operands[:-1] if machine.memory_operands else operands))
                if machine.overwrites_operand and len(operands) == 3:
                    assert operands[0] == instruction.register
                values = [memory[locate(o)] if isinstance(o, Address) else registers[o] for o in operands]
                registers[instruction.register] = truth.evaluate(instruction.table, values, ones)
