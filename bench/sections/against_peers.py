"""A class never seen before: the grader against its peers, and on two cores against one."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean, median

from bench import peers
from bench.ours import Grader
from bench.sections import SEED, Plan
from bench.students import generate, write_class
from bench.table import Row
from bench.timing import cores, pinned

_TARGETS = {
    ("correct", peers.SANITIZERS.name): 2,
    ("correct", peers.VALGRIND.name): 10,
    ("correct", peers.CHECK50.name): 15,
    ("mixed", peers.SANITIZERS.name): 1.5,
}


def measure(plan: Plan) -> Iterator[Row]:
    peers.install()
    for peer in peers.PEERS:
        peer.prove(plan.work)
    mixed = generate(plan.size, SEED)
    classes = {"correct": [student for student in mixed if not student.fault], "mixed": mixed}
    folders = {kind: write_class(students, plan.work / kind) for kind, students in classes.items()}
    grader = Grader(plan.work)

    def ours(kind: str, cache: str) -> float:
        if cache == "warm":
            grader.warm_cache(plan.size)
        else:
            grader.empty_cache()
        return grader.grade(classes[kind], folders[kind]) / len(classes[kind])

    # Seconds per submission. The tools take turns, so that a drift in the machine's speed meets them all.
    times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(plan.repeats):
        for kind in classes:
            for cache in ("empty", "warm"):
                times[kind, cache].append(ours(kind, cache))
        for count in range(1, min(cores(), 2) + 1):
            if count == cores():  # just measured
                times["cores", str(count)].append(times["correct", "warm"][-1])
            else:
                with pinned(count):
                    times["cores", str(count)].append(ours("correct", "warm"))
        for peer in peers.PEERS:
            each = peer.grade(mixed[: plan.sample] if peer.slow else mixed, plan.work)
            for kind, students in classes.items():
                times[kind, peer.name].append(mean(each[s.id] for s in students if s.id in each))

    ms = {key: 1000 * median(values) for key, values in times.items()}
    for kind, students in classes.items():
        for cache in ("empty", "warm"):
            work = f"{len(students)} {kind} submissions, {cache} cache"
            yield Row(work, ms[kind, cache] * len(students) / 1000, detail=f"{ms[kind, cache]:.0f} ms each")
            for peer in peers.PEERS:
                theirs = f"{ms[kind, peer.name]:.0f} ms each"
                if peer.slow and plan.sample < plan.size:
                    theirs += f", run on {sum(s in students for s in mixed[: plan.sample])} of them only"
                ratio, target = ms[kind, peer.name] / ms[kind, cache], _TARGETS.get((kind, peer.name))
                yield Row(f"... speed against {peer.name}", ratio, "x", at_least=target, detail=theirs)
    one, two = ms.get(("cores", "1")), ms.get(("cores", "2"))
    yield Row(
        "Two cores against one: correct submissions, warm cache",
        one / two if one and two else None,
        "x",
        at_least=1.85,
    )
