"""Kconfig: options with their defaults, ranges and help."""

import re

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.tree import MAX_NESTING, TOO_DEEP, Alternative, Node, Outline, Token, token_at, unquoted
from ctx_lsp.extract.prose.units import stated_unit
from ctx_lsp.model.facts import Facts, Form, Trait

_LINE = re.compile(
    r"""\s*+(?:(?P<comment>\#.*)|(?P<keyword>-{0,3}\w++-{0,3}|\S)[ \t]*+
        (?P<rest>(?:"(?:[^"\\\n]|\\.)*+"?|\\\n|[^\#\n])*+)(?P<remark>.*))""",
    re.VERBOSE,
)
_ARGUMENTS = re.compile(r"""((?:"(?:[^"\\\n]|\\.)*+"?|\S|\s++(?!if\b))*+)(\s++if\b)?""")
_TYPES = ("bool", "tristate", "int", "hex", "string", "prompt")
_TYPE_FOLLOWS = re.compile(
    r"(?:\s++(?:#|depends|default|select|range).*+){0,8}\s++(?:def_|bool|tristate|int|hex|string)"
)
_ENDS_OPTION = ("comment", "if", "endif", "mainmenu", "source", "rsource", "osource", "orsource")


def read_kconfig(text: str) -> Facts:
    outline = Outline(text)
    menus = [outline.root]
    option: Node | None = None
    dependent: set[Node] = set()
    position = conditions = 0
    while line := _LINE.match(text, position):
        position = line.end()
        if line["comment"]:
            outline.comments.append(line.span("comment"))
            continue
        keyword, start = line["keyword"].strip("-"), line.start("keyword")
        rest = token_at(text, *line.span("rest"))
        if keyword in ("config", "menuconfig", "configdefault"):
            option = menus[-1].add(Node(rest, form=Form.DECLARED))
            # Under an `if`, an entry with no type only gives some builds another default for an option.
            option.traits = Trait.SECONDARY if conditions and not _TYPE_FOLLOWS.match(text, position) else 0
            dependent.update([option] if conditions or not dependent.isdisjoint(menus) else [])
            if not re.fullmatch(r"[\w$()-]+", rest.text):
                outline.report(start, "an option needs one name; it was not read")
                menus[-1].children.pop()
        elif keyword in ("menu", "choice"):
            if len(menus) > MAX_NESTING:
                outline.report(start, TOO_DEEP)
                break
            option = None
            menus.append(menus[-1].add(Node(unquoted(rest) if rest.text else token_at(text, *line.span("keyword")))))
            menus[-1].steps = ()  # Options share one namespace, wherever the menu shows them.
        elif keyword in ("endmenu", "endchoice"):
            option = None
            if len(menus) > 1:
                menus.pop().end = position
        elif keyword in _ENDS_OPTION:
            option = None
            conditions = max(0, conditions + (keyword == "if") - (keyword == "endif"))
        elif keyword == "help":
            position = _help_end(text, position)
            if option and (help := token_at(text, line.end(), position)).text:
                prompt = option.description
                option.description, option.end = help, help.end
                option.unit = stated_unit(prompt.text) if prompt else ""
        elif keyword == "depends" and (option or (len(menus) > 1 and not menus[-1].children)):
            dependent.add(node := option or menus[-1])
            node.end = rest.end
        elif option:
            option.end = rest.end
            _read_attribute(option, keyword, rest)
    for node in dependent:
        node.traits |= 0 if node.children else Trait.OPTIONAL
    return build_facts(outline)


def _read_attribute(option: Node, keyword: str, rest: Token) -> None:
    found = _ARGUMENTS.match(rest.text)
    if not found or not found[1]:
        return
    argument = Token(found[1], rest.start, rest.start + found.end(1))
    traits = Trait.CONDITIONAL if found[2] else 0
    if keyword in _TYPES:
        option.description = option.description or unquoted(argument)
    elif keyword == "range":
        for bound in re.finditer(r"\S+", argument.text):
            value = Token(bound[0], rest.start + bound.start(), rest.start + bound.end())
            option.alternatives += (Alternative(Form.BOUND, value, traits),)
    elif keyword == "default" or keyword.startswith("def_"):
        # The last default is for all other builds, unless it has a condition too, or is Kconfig's "not set".
        is_partial = bool(traits) or argument.text == "-1"
        own = option.traits & Trait.SECONDARY if option.value is None else Trait.CONDITIONAL
        own |= traits | (Trait.SECONDARY if is_partial else 0)
        if option.value is None:
            option.value, option.traits = argument, own
        else:
            option.traits |= Trait.CONDITIONAL
            option.alternatives += (Alternative(Form.DECLARED, argument, own),)


def _help_end(text: str, position: int) -> int:
    """Help text ends at the first line that is indented less than its own first line."""
    indent = 0
    for line in re.compile(r"\n(?:[ \t]*+\n)*+([ \t]*+)(.*)").finditer(text, position):
        width = len(line[1].expandtabs())
        if width < max(indent, 1) or (not indent and re.match(r"(?:menu)?config \w+$|end(?:menu|choice|if)", line[2])):
            break
        indent = indent or width
        position = line.end()
    return position
