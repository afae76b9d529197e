"""The lines behind a pair's score: each function beside the one that shares most with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from grader.classroom.similarity.features import Given, name_features
from grader.classroom.similarity.ranking import Ranking
from grader.classroom.similarity.steps import Block, Step
from grader.model.sources import Sources
from grader.report.similar import Excerpt, Passage

_MAX_PASSAGES = 12
_MAX_BLOCKS = 8  # a feature that is in more of one program's functions does not tell which of them is meant
_LEAST_SHARE = 0.5  # of a step's weight that the other function must have, for its lines to be marked


class Program:
    def __init__(self, sources: Sources, steps: list[Step], given: Given, ranking: Ranking) -> None:
        self.sources = sources
        self.steps: dict[Block, list[tuple[Step, dict[int, float]]]] = defaultdict(list)
        self.blocks: dict[int, list[Block]] = defaultdict(list)
        for step, features in zip(steps, given.features_beyond(steps), strict=True):
            self.steps[step.block].append((step, dict(zip(features, ranking.weights(features), strict=True))))
        self.weights = {
            block: {feature: weight for _, weights in own for feature, weight in weights.items()}
            for block, own in self.steps.items()
        }
        for block, weights in self.weights.items():
            for feature in weights:
                self.blocks[feature].append(block)

    def excerpt(self, block: Block, other: dict[int, float]) -> Excerpt:
        marked: set[int] = set()
        for step, weights in self.steps[block]:
            structure = weights.keys() - name_features(step)  # a renamed line still matches
            shared = sum(weights[feature] for feature in structure if feature in other)
            if shared > _LEAST_SHARE * sum(weights[feature] for feature in structure):
                marked.update(range(step.lines[0], step.lines[1] + 1))
        lines = self.sources.files[block.file].split("\n", block.last)[block.first - 1 : block.last]
        return Excerpt(block.file, self.sources.language, block.first, "\n".join(lines), frozenset(marked))


def passages(a: Program, b: Program) -> Iterator[Passage]:
    """The weightiest first. A function comes again only where the other program has split it up."""
    shared = Counter[tuple[Block, Block]]()
    for block, weights in a.weights.items():
        for feature, weight in weights.items():
            others = b.blocks.get(feature, ())
            for other in others if len(others) <= _MAX_BLOCKS else ():
                shared[block, other] += round(1000 * weight)
    shown_a: dict[Block, frozenset[int]] = {}
    shown_b: dict[Block, frozenset[int]] = {}
    left = _MAX_PASSAGES
    for (ours, theirs), _ in shared.most_common(10 * _MAX_PASSAGES):
        if left and (ours not in shown_a or theirs not in shown_b):
            sides = a.excerpt(ours, b.weights[theirs]), b.excerpt(theirs, a.weights[ours])
            before = shown_a.get(ours, frozenset()), shown_b.get(theirs, frozenset())
            if all(
                2 * len(side.marked - old) > len(side.marked) for side, old in zip(sides, before, strict=True)
            ):
                shown_a[ours], shown_b[theirs] = before[0] | sides[0].marked, before[1] | sides[1].marked
                left -= 1
                yield Passage(*sides)
