"""A variable or a member that is read and has no value, and the namesake that took the value instead."""

from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.name_lookup import CONSTRUCTOR, Symbol
from grader.analysis.outline import Outline
from grader.analysis.syntax import CONTROL, Node
from grader.locate.warnings.warning import LOOPS, CodeWarning, bare, is_constant, wrapped

_EMPTY = ("0", "nullptr", "NULL", "__null", "{}", "()", "(0)", "(nullptr)", "(__null)", "{0}", "{nullptr}")
_READERS = (
    *("unary_expression", "condition_clause", "subscript_argument_list", "subscript_expression"),
    *("return_statement", "new_declarator", "delete_expression"),
)


def unset_variables(outline: Outline) -> Iterator[CodeWarning]:
    mentions: dict[Symbol, list[Node]] = defaultdict(list)
    for name in outline.root.find("identifier", "field_identifier", "type_identifier"):
        if name not in outline.names.declared:
            for symbol in _meanings(name, outline):
                mentions[symbol].append(name)
    reachable = set(outline.nodes)
    for variable in outline.names.all("variable"):
        uses = mentions[variable]
        if not _is_scalar(variable, outline) or variable.is_parameter:
            continue
        if variable.is_in("class"):
            yield from _member(variable, uses, reachable, outline)
        elif variable.is_local and variable.node in reachable and variable.node.type == "declaration":
            yield from _local(variable, uses, outline)
            yield from _hidden_local(variable, mentions, outline)


def _meanings(name: Node, outline: Outline) -> list[Symbol]:
    if name.parent.type == "field_initializer":  # a parameter does not hide the member there
        return outline.names.member(outline.names.scope(name).nearest("class"), name)
    return outline.types.meanings(name)


def _is_scalar(variable: Symbol, outline: Outline) -> bool:
    levels = outline.types.of(variable).levels
    is_reference = any(part.type == "reference_declarator" for part in variable.declarator.declarators())
    built_in = variable.written_type.type in ("primitive_type", "sized_type_specifier")
    plain = not is_reference and not variable.node.has_word("static", "extern", "thread_local", "volatile")
    return plain and (levels[0] == "*" if levels else built_in)


def _expression(name: Node) -> Node:
    return wrapped(name.parent if name.parent.part("field") is name else name)


def _assigned(name: Node) -> Node | None:
    """The value that this mention gives the variable."""
    whole = _expression(name)
    if name.parent.type == "field_initializer":
        return name.parent.last
    is_target = whole.parent.operator == "=" and whole.parent.first is whole
    return whole.parent.last if is_target else None


def _is_read(name: Node, outline: Outline) -> bool:
    """Whether the value is surely used. What goes to a function, a stream or a reference may be set there."""
    whole = _expression(name)
    user = whole.parent
    if name.enclosing("sizeof_expression", "decltype") or outline.callees.get(user):
        return False
    if user.type == "binary_expression":
        return user.operator not in (">>", "&", "<<")
    if user.type == "assignment_expression":
        return user.operator != "=" or user.last is whole
    return user.type in _READERS or user.type == "update_expression" or user.operator == "->"


def _local(variable: Symbol, uses: list[Node], outline: Outline) -> Iterator[CodeWarning]:
    function = variable.node.enclosing("function_definition")
    if outline.types.initial(variable) or not uses or function.find("goto_statement", "lambda_expression"):
        return
    reads = [use for use in uses if _is_read(use, outline)]
    sets = [use for use in uses if not _is_read(use, outline)]
    if not reads:
        return
    name, first, fix = variable.name, reads[0], f"Give `{variable.name}` a value where it is declared."
    declared = list(variable.declarator.declarators())[-1]
    if not any(_may_come_before(use, first, variable, reads) for use in sets):
        message = f"`{name}` has no value yet when line {first.line.number} uses it, so it holds garbage."
        yield CodeWarning(declared, message, fix)
        return
    # A flag that is only ever given one value must have been meant to start with the other.
    values = [_assigned(use) for use in sets]
    guards = [use.enclosing(*CONTROL) for use in sets]
    if (
        len({value.text if value else "" for value in values}) == 1
        and all(value and is_constant(value, outline) for value in values)
        and all(guard and not guard.contains(first) and not guard.contains(declared) for guard in guards)
    ):
        message = f"`{name}` is set only in some cases. In the others, line {first.line.number} uses garbage."
        yield CodeWarning(declared, message, fix, certain=False)


def _may_come_before(write: Node, read: Node, variable: Symbol, reads: list[Node]) -> bool:
    value = _assigned(write)
    if value and any(map(value.contains, reads)) and value.contains(read):
        return False  # total = total + 1
    loop = read.enclosing(*LOOPS)
    while loop and not loop.part("body").contains(variable.node):
        if loop.contains(write):
            return True
        loop = loop.enclosing(*LOOPS)
    return write.start < read.start


def _hidden_local(
    inner: Symbol, mentions: dict[Symbol, list[Node]], outline: Outline
) -> Iterator[CodeWarning]:
    """`bool found = true;` in a block, where `found = true;` was meant."""
    if mentions[inner] or not outline.types.initial(inner) or not inner.parent:
        return
    outer = [
        v for scope in inner.parent.outwards() for v in scope.own("variable", inner.name) if v is not inner
    ]
    if outer and outer[0].is_local and any(use.start > inner.node.end for use in mentions[outer[0]]):
        message = (
            f"This declares a second `{inner.name}`, which nothing uses. "
            f"The `{inner.name}` of line {outer[0].node.line.number} does not change."
        )
        yield CodeWarning(inner.node, message, "Remove the type before the name.", certain=False)


def _member(
    member: Symbol, uses: list[Node], reachable: set[Node], outline: Outline
) -> Iterator[CodeWarning]:
    owner = member.nearest("class")
    constructors = [found for found in owner.defined(CONSTRUCTOR) if found in outline.uses]
    if not constructors or owner.node.type == "union_specifier":  # braces can fill a plain struct
        return
    values = [outline.types.initial(member), *filter(None, map(_assigned, uses))]
    changed = [use for use in uses if _may_change(use, outline)]
    reads = [use for use in uses if use in reachable and not _assigned(use) and _is_own(use)]
    if changed or not reads or any(value and "".join(value.text.split()) not in _EMPTY for value in values):
        return
    name = member.name
    namesakes = [
        found
        for found in outline.names.all("variable")
        if found.name == name and found.is_local and found.nearest("class") is owner
        if _was_meant_for_the_member(found, constructors, outline)
    ]
    certain = not any(values) or bool(outline.types.of(member).levels)
    if locals_ := [found for found in namesakes if not found.is_parameter]:
        message = (
            f"This declares a new local `{name}`. The member `{name}` is hidden by it, and is never set."
        )
        yield CodeWarning(locals_[0].node, message, "Remove the type before the name.", certain)
    elif namesakes:
        assignments = namesakes[0].nearest("function").body.find("assignment_expression")
        node = next((found for found in assignments if found.first.text == name), namesakes[0].node)
        message = f"Here `{name}` is the parameter. The member `{name}` is hidden by it, and is never set."
        yield CodeWarning(node, message, f"Set the member: `this->{name} = {name};`.", certain)
    elif not any(values):
        copies = [use for use in reads if any(found.node.contains(use) for found in constructors)]
        backwards = [use.parent for use in copies if use.parent.operator == "=" and use.parent.last is use]
        message = f"The member `{name}` is never set, so line {reads[0].line.number} uses garbage."
        if reads[0].line.file != (node := (*backwards, constructors[0].node)[0]).line.file:
            message = f"The member `{name}` is used, but never set."
        yield CodeWarning(node, message, f"Set `{name}` in the constructor.", certain=False)


def _is_own(name: Node) -> bool:
    """Whether it is this object's member, and not that of another which is being copied."""
    return name.parent.type != "field_expression" or name.parent.first.type in ("this", name.type)


def _may_change(name: Node, outline: Outline) -> bool:
    """Other than by a plain assignment."""
    whole = _expression(name)
    user = whole.parent
    if _assigned(name):
        return False
    if user.type == "update_expression" or (user.type == "assignment_expression" and user.first is whole):
        return True
    if user.type == "return_statement":  # perhaps as a reference
        return user.enclosing("function_definition").part("declarator").type == "reference_declarator"
    if user.type == "argument_list" and (callees := outline.callees.get(user.parent)):
        return any("&" in given.node.text for callee in callees for given in callee.parameters)
    return not (_is_read(name, outline) or user.operator == "<<")


def _was_meant_for_the_member(namesake: Symbol, constructors: list[Symbol], outline: Outline) -> bool:
    in_constructor = namesake.nearest("function") in constructors
    if namesake.is_parameter:
        assignments = namesake.nearest("function").body.find("assignment_expression")
        return in_constructor or any(a.first.text == a.last.text == namesake.name for a in assignments)
    allocates = bare(outline.types.initial(namesake)).type == "new_expression"
    return allocates or (in_constructor and not namesake.node.enclosing(*LOOPS))
