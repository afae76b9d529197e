"""What two programs may have in common, as numbers. Only a name's own feature depends on its spelling."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.classroom.similarity.cpp_steps import cpp_steps
from grader.classroom.similarity.python_steps import python_steps
from grader.classroom.similarity.steps import TOP, Step, Term, without_dead_code
from grader.intake import names
from grader.model.sources import Sources

_GIVEN_RUN = 3  # so many steps in a row must match the given code, since any one step is commonplace
_ANCESTORS = 4


def steps_of(sources: Sources) -> list[Step]:
    return without_dead_code(_all_steps(sources))


def _all_steps(sources: Sources) -> list[Step]:
    files = dict(sorted(sources.files.items()))
    return python_steps(files) if sources.language == "python" else cpp_steps(files, sources.units)


class Given:
    """The code that every student was given, which counts for nothing."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._runs: set[int] = set()
        self._features: set[int] = set()
        for name, text in files.items():
            is_python = names.suffix(name) == ".py"
            # What is dead in a fragment may be live in a student's program.
            every = _all_steps(Sources("python" if is_python else "c++", {name: text}, (name,)))
            for steps in (every, without_dead_code(every)):
                self._runs.update(_runs(steps))
                self._features.update(*_features(steps))

    def features_beyond(self, steps: Sequence[Step]) -> list[list[int]]:
        """For each step, its features that the given code does not explain."""
        found = [[one for one in own if one not in self._features] for own in _features(steps)]
        for start, run in enumerate(_runs(steps)):
            if run in self._runs:
                found[start : start + _GIVEN_RUN] = [[]] * _GIVEN_RUN
        return found


def name_features(step: Step) -> list[int]:
    return [hash(("name", name)) for name in step.term.names]


def _pattern(*terms: Term) -> int:
    """The same for terms that differ only by a consistent renaming."""
    numbers: dict[str, int] = {}
    uses = [numbers.setdefault(name, len(numbers)) for term in terms for name in term.names]
    return hash((*[term.shape for term in terms], *uses))


def _runs(steps: Sequence[Step]) -> Iterable[int]:
    terms = [step.term for step in steps]
    return (_pattern(*terms[start : start + _GIVEN_RUN]) for start in range(len(terms) - _GIVEN_RUN + 1))


def _features(steps: Sequence[Step]) -> Iterator[list[int]]:
    previous: dict[int, Term] = {}
    seen = Counter[int]()
    for step in steps:
        term = step.term
        found = [_pattern(term), *map(_pattern, step.parts)]
        around, parent = [term], step.parent
        while parent != TOP and len(around) <= _ANCESTORS:
            around.append(steps[parent].term)
            parent = steps[parent].parent
        found += (_pattern(*around[:depth]) for depth in {2, len(around)} if len(around) > 1)
        if step.parent != TOP and step.parent in previous:
            found.append(~_pattern(previous[step.parent], term))
        previous[step.parent] = term
        seen[found[0]] += 1
        found.append(hash((found[0], seen[found[0]])))
        yield [*found, *name_features(step), *(hash(("literal", literal)) for literal in step.literals)]
