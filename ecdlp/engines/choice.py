"""Picks the engine for the options `backend` and `engine`."""

from bitgen.runtime.cpu import resolve_backend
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
        return NativeEngine(walk, resolve_backend(options.backend), options.basis)
