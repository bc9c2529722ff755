"""Picks the engine for the options `backend` and `engine`."""

from bitgen.errors import Unavailable
from bitgen.runtime.cpu import runnable_targets
from ecdlp.engines.jobs import Engine
from ecdlp.engines.native import NativeEngine
from ecdlp.engines.reference import ReferenceEngine
from ecdlp.options import Options
from ecdlp.progress import announce
from ecdlp.walks.koblitz import KoblitzWalk

# Plain Python makes this many steps sooner than a kernel can be built.
_STEPS_NOT_WORTH_A_KERNEL = 2000


def choose_engine(walk: KoblitzWalk, options: Options, expected_steps: float = float("inf")) -> Engine:
    automatic = options.backend == options.engine == "auto"
    if options.backend == "reference" or (automatic and expected_steps < _STEPS_NOT_WORTH_A_KERNEL):
        return ReferenceEngine(walk)
    with announce("Building the kernel", options.progress):
        targets = runnable_targets()
        if options.backend not in ("auto", *targets):
            raise Unavailable(
                f"this processor cannot run the {options.backend} back end; it can run {', '.join(targets)}"
            )
        return NativeEngine(walk, targets[0] if options.backend == "auto" else options.backend)
