"""What the source adds to a fault that the memory checker saw."""

from grader.analysis.blocks import Blocks, quoted
from grader.analysis.name_lookup import Symbol
from grader.analysis.syntax import Node
from grader.model.results import Place, Suspect
from grader.model.value import Value


class Cause(Value, frozen=True):
    suspects: list[Suspect]
    detail: str = ""  # a sentence more for the finding


def suspect(blocks: Blocks, where: Node | Place, message: str, fix: str = "") -> Suspect:
    place = where if isinstance(where, Place) else blocks.outline.place(where)
    return Suspect.at(place, message, "checker", fix)


def hides_member(blocks: Blocks, local: Symbol) -> Cause:
    name = quoted(local.name)
    message = f"This declares a new local {name}. The member {name} does not get this value."
    found = suspect(blocks, local.node, message, "Remove the type, so that the line assigns to the member.")
    return Cause([found], f"A local {name} hides the member of that name.")
