"""Which files the program uses, as against those left in its folder from other work."""

from collections import defaultdict

from grader.review.outline import Function, Outline
from grader.review.syntax import NAMES, declared_name, enclosing, text


def files_in_use(outline: Outline, files_of: dict[str, set[str]]) -> set[str]:
    """The unit with `main`, and in turn what a file in use includes, or mentions a definition from."""
    code = outline.code
    defined = [(_stands_for(outline, function), function.node) for function in outline.functions]
    defined += [(found.name, found.node) for found in outline.classes.values()]
    defined += [(name, declarator) for name, (_, declarator) in code.aliases.items()]
    prototypes = set()
    for node in code.all("declaration"):
        if not enclosing(node, "compound_statement"):
            for declarator in node.children_by_field_name("declarator"):
                defined.append((declared_name(declarator), declarator))
                prototypes |= {name.id for name in code.all(*NAMES, within=declarator)[:1]}
    homes, mentions = defaultdict(set), defaultdict(set)
    for name, node in defined:
        homes[name].add(code.place(node).file)
    for node in code.all(*NAMES):
        if node.id not in prototypes and text(node) in homes:
            mentions[code.lines[node.start_point[0]].file].add(text(node))
    operators = [name for name in homes if name.startswith("operator")]  # they are used without a mention
    used = list({file for name in ("main", *operators) for file in homes[name]})
    used += [unit for unit, files in files_of.items() if files & homes["main"]]
    for file in used:
        used += files_of.get(file, set()).union(*(homes[name] for name in mentions[file])) - set(used)
    return set(used) if homes["main"] else {line.file for line in code.lines}


def _stands_for(outline: Outline, function: Function) -> str:
    """A method goes with its class, and so does an operator on that class."""
    operands = function.parameters if function.name.startswith("operator") else []
    classes = outline.classes.keys() & set[str]().union(*map(outline.code.words, operands))
    return function.owner or min(classes, default=function.name)
