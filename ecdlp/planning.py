"""Sizes a search: the threads, the walks at once, and the cutoff.

Long walks waste the steps that are in flight at the collision, and are slow to replay. Short ones spend their
time on starting and recording. Many lanes share an inversion better, but put more steps in flight.
"""

from dataclasses import dataclass

from ecdlp.engines.jobs import Engine, Job
from ecdlp.options import Options
from ecdlp.walks.koblitz import Search

_INVERSION_COST = 1.6  # in steps of one word: eight products against five
_REPLAYED_WALK_LENGTHS = 4  # two walks, and those that collide are twice as long as the mean
_POINTS_IN_MEMORY_A_THREAD = 2**21
_TABLE_SHARE = 0.5  # of the cost of a walk, again, in the one thread that looks for collisions
_LONGEST_WALK_TO_SAVE_MEMORY = 2**20
_LAUNCHES = 200  # so that little is walked between a collision and its discovery


@dataclass(frozen=True)
class Plan:
    threads: int
    lanes: int  # of each thread
    cutoff: int
    iterations: float  # expected, with those in flight
    walks: float  # expected
    replayed: float  # steps, expected

    @property
    def launch_iterations(self) -> int:
        return 1 + int(self.iterations / self.threads / _LAUNCHES)


def plan_search(search: Search, engine: Engine, options: Options) -> Plan:
    statistics = search.statistics
    needed = statistics.expected_iterations
    threads = max(1, min(options.threads, int(needed / engine.word_lanes / 16))) if engine.parallel else 1
    if options.cutoff is None:
        shortest = min(needed / (_POINTS_IN_MEMORY_A_THREAD * max(threads, 2)), _LONGEST_WALK_TO_SAVE_MEMORY)
        chances = statistics.cutoff_chances.items()
        cutoffs = [c for c, chance in chances if c >= statistics.least_cutoff and chance * shortest <= 1]
    else:
        cutoffs = [options.cutoff]

    def plan(lanes: int, cutoff: int) -> Plan:
        length = 1 / float(statistics.chance(cutoff))
        in_flight = threads * lanes * length
        # When walks are long, many merge before the first ends: detected collisions then grow as time cubed.
        iterations = needed + min(in_flight, length + (3 * needed**2 * in_flight) ** (1 / 3))
        replayed = min(_REPLAYED_WALK_LENGTHS * length, 2 * iterations / (threads * lanes))
        return Plan(threads, lanes, cutoff, iterations, iterations / length, replayed)

    def time(plan: Plan) -> float:
        step_cost = 1 + _INVERSION_COST * engine.word_lanes / plan.lanes
        walking = (plan.iterations * step_cost + plan.walks * engine.walk_cost) / threads
        total = max(walking, plan.walks * engine.walk_cost * _TABLE_SHARE) + plan.replayed * engine.replay_cost
        # The time is flat near its least, so a little of it buys a large cut in wasted steps.
        return total * (plan.iterations + plan.walks) / needed

    most = limited_lanes(engine.best_lanes, threads, options)
    lane_counts = [lanes for lanes in (engine.word_lanes << i for i in range(10)) if lanes < most]
    return min((plan(lanes, cutoff) for lanes in (*lane_counts, most) for cutoff in cutoffs), key=time)


def limited_lanes(lanes: int, threads: int, options: Options) -> int:
    """Few enough that one step of them all is small beside the limit on iterations."""
    return lanes if options.iterations is None else max(1, min(lanes, options.iterations // threads // 64))


def fresh_jobs(search: Search, options: Options, threads: int, lanes: int, cutoff: int) -> list[Job]:
    """Jobs whose records have the seed as their index."""
    step_limit = search.statistics.step_limit(cutoff)
    ranges = map(options.fresh_seeds, range(threads))
    return [Job(search.problem, seeds, seeds.start, cutoff, step_limit, lanes) for seeds in ranges]
