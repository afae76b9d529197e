"""The places between statements, and the statements that may be missing there."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.name_lookup import DESTRUCTOR, Symbol
from grader.analysis.syntax import CONTROL, NOTHING, Node
from grader.locate.edits.code import Code
from grader.locate.edits.edit import Edit, Site, Variant, variant
from grader.locate.edits.values import Words, other_values
from grader.model.value import Value

BLOCKS = ("compound_statement", "case_statement")
STATEMENTS = ("expression_statement", "return_statement", "break_statement", "continue_statement", *CONTROL)
SCREEN = re.compile(r"(std::)?(cout|cerr|clog)")
MAX_COPIED = 300  # characters
MISSING_BEFORE, MISSING_AFTER = "missing before", "missing after"
_JUMPS = ("return_statement", "break_statement", "continue_statement")
_MAX_GAPS = 60


class Gap(Value, frozen=True):
    block: Node
    offset: int
    before: Node
    after: Node

    def filled(self, statement: str) -> Variant:
        return Variant(Site(self.offset, self.offset, "gap"), f" {statement}")

    def edit(self, statement: str, rarity: int) -> Edit:
        if self.before and (self.before.type == "expression_statement" or not self.after):
            at, subject = self.before.end - 1, MISSING_AFTER
        else:
            at, subject = (
                (self.after.start, MISSING_BEFORE) if self.after else (self.offset - 1, MISSING_AFTER)
            )
        return Edit((self.filled(statement),), at, subject, rarity, (self.before.type, statement))

    def variables(self, code: Code) -> dict[str, Symbol]:
        """Those that can be named here."""
        scope = code.outline.names.scope(self.before or self.after or self.block)
        own = {
            v.name: v
            for v in scope.own("variable")
            if self.block.contains(v.node) and v.node.end <= self.offset
        }
        return code.visible(self.before or self.after or self.block) | own

    def can_hold(self, code: Code, node: Node) -> bool:
        """Whether a copy of the node means the same here."""
        here, used = self.variables(code), map(code.symbol, node.find("identifier"))
        outside = [v for v in used if v.kind == "variable" and v.is_local and not node.contains(v.node)]
        jumps = node.find("break_statement", "continue_statement") and self.block is not node.parent
        return not jumps and all(here.get(variable.name) is variable for variable in outside)


def gaps_by_function(code: Code) -> dict[Symbol, list[Gap]]:
    """In the order of the text."""
    found: dict[Symbol, list[Gap]] = defaultdict(list)
    for block in code.find(*BLOCKS):
        if block.parent.type == "switch_statement":
            continue
        children = [child for child in block.children if child is not block.part("value")]
        opening = block.start + 1
        if block.type == "case_statement":
            opening = code.text.index(":", block.part("value").end or block.start) + 1
        for before, after in itertools.pairwise([NOTHING, *children, NOTHING]):
            found[code.function(block)].append(Gap(block, before.end or opening, before, after))
    return {
        function: sorted(gaps, key=lambda gap: gap.offset)[:_MAX_GAPS] for function, gaps in found.items()
    }


def missing_statements(code: Code, words: Words) -> Iterator[Edit]:
    for function, all_gaps in gaps_by_function(code).items():
        gaps = [gap for gap in all_gaps if gap.before.type not in _JUMPS]
        yield from _jumps(function, gaps)
        yield from _stores(code, function, gaps, words)
        yield from _resets(code, function, gaps)
        yield from _deletes(code, function, gaps)
        yield from _prints(code, gaps, words)


def _jumps(function: Symbol, gaps: list[Gap]) -> Iterator[Edit]:
    result = function.written_type.text
    for gap in gaps:
        if gap.after:
            continue
        if gap.block.type == "case_statement" or gap.block.enclosing(*CONTROL[1:]):
            yield gap.edit("break;", 1 if gap.block.type == "case_statement" else 3)
        values = {"bool": [" true", " false"], "int": [" 0"], "void": [""]}.get(result, [])
        yield from (gap.edit(f"return{value};", 2) for value in values)


def _stores(code: Code, function: Symbol, gaps: list[Gap], words: Words) -> Iterator[Edit]:
    """A place that gets constants may lack one assignment, or the test of what it holds."""
    stores: dict[str, tuple[Node, list[str]]] = {}
    for node in function.body.find("assignment_expression"):
        others = ["true", "false"] if node.last.type in ("true", "false") else other_values(code, node.last)
        if node.last.type == "char_literal":
            others = [f"'{mark}'" for mark in words.marks if f"'{mark}'" not in function.body.text]
        is_constant = (others and not code.symbol(node.last).is_local) or node.last.type == "char_literal"
        if node.operator == "=" and is_constant:
            stores.setdefault(code.of(node.first), (node, []))[1].extend([code.of(node.last), *others])
    for target, (first, values) in itertools.islice(stores.items(), 3):
        fitting = [gap for gap in reversed(gaps) if gap.can_hold(code, first.first)]
        for gap, value in itertools.product(fitting, dict.fromkeys(values)):
            yield gap.edit(f"{target} = {value};", 3)
            if (
                function.written_type.text == "bool"
                and gap.offset < first.start
                and gap.block is function.body
            ):
                yield from (
                    gap.edit(f"if ({target} {sign} {value}) return false;", 3) for sign in ("==", "!=")
                )


def _resets(code: Code, function: Symbol, gaps: list[Gap]) -> Iterator[Edit]:
    """A counter, a string or a stream that is used again in a loop."""
    counters = [
        node for node in function.body.find("update_expression") if node.parent.type != "for_statement"
    ]
    counted = {node.part("argument").text for node in counters}
    for gap in gaps:
        for name, variable in gap.variables(code).items() if gap.block.enclosing(*CONTROL[2:]) else ():
            kind = code.type_name(variable)
            if name in counted and kind == "int":
                yield gap.edit(f"{name} = 0;", 3)
            elif kind.endswith(("string", "stringstream")) and variable.is_local and not variable.is_constant:
                yield gap.edit(f"{name}.clear();", 3)


def _deletes(code: Code, function: Symbol, gaps: list[Gap]) -> Iterator[Edit]:
    if function.name != DESTRUCTOR and not function.body.find("delete_expression", "new_expression"):
        return
    for gap in gaps:
        if gap.after.type not in ("", "return_statement") and "delete" not in gap.after.text:
            continue
        variables = gap.variables(code).values()
        indexes = [f"[{v.name}]" for v in variables if v.is_local and code.type_name(v) == "int"][:3]
        for variable in variables:
            levels = code.outline.types.of(variable).levels
            if set(levels) == {"*"} and not variable.is_parameter:
                yield gap.edit(f"delete {variable.name};", 2)
                chains = (chain for n in range(len(levels)) for chain in itertools.permutations(indexes, n))
                yield from (gap.edit(f"delete[] {variable.name}{''.join(chain)};", 2) for chain in chains)


def _prints(code: Code, gaps: list[Gap], words: Words) -> Iterator[Edit]:
    """Beside each statement that prints: a fixed phrase, or what another statement prints."""
    prints = [gap.before for gap in gaps if gap.before.first.operator == "<<"]
    calls = [call for node in prints for call in node.find("call_expression") if call.parent.operator == "<<"]
    phrases = [f'"{phrase}\\n"' for phrase in words.phrases if phrase not in code.text][:4]
    for gap in gaps:
        branch = gap.before if gap.before.type == "if_statement" else NOTHING
        beside = [node for node in prints if node in (gap.before, gap.after) or branch.contains(node)]
        stream = beside[0].first if beside else NOTHING
        while stream.operator == "<<":
            stream = stream.first
        if stream and not SCREEN.fullmatch(stream.text) and gap.can_hold(code, stream):
            copies = [code.of(call) for call in calls[:4] if gap.can_hold(code, call)]
            yield from (gap.edit(f"{code.of(stream)} << {text};", 3) for text in [*phrases, *copies])
            for phrase in phrases if branch and not branch.part("alternative") else ():
                otherwise = f"{code.of(branch)} else {code.of(stream)} << {phrase};"
                yield Edit((variant(branch, "statement", otherwise),), branch.end - 1, MISSING_AFTER, 2)
