"""Finds the dependencies in a package manifest. Their versions are not settings."""

import re

from ctx_lsp.extract.config.tree import Node, Style, Token, unquoted

_TABLE = re.compile(
    r"(?:[\w-]*[Dd]ependencies|dependency-groups|requires?|require-dev|(?:dev-)?packages|\w+_requires?|extras_require)"
)
_GROUPED_TABLES = ("optional-dependencies", "dependency-groups", "extras_require")
_ELEMENT = re.compile(r"dependency|(?:Global)?Package(?:Reference|Version)|ProjectReference|(?:\w+_)?depend")
_PACKAGE_FIELDS = ("artifactId", "Include", "Update", "name", "id")
_SOURCE_FIELDS = frozenset({"version", "path", "git", "workspace", "sdk", "repository", "extras", "file"})
_VERSION = re.compile(r"[\^~=<>*v!]*+\s*+(?:\d++(?:[.x* ,|-].*)?)?|(?:latest|next|any|[a-z+]++:.*|[\w.-]*+/.*)")
_PACKAGE = re.compile(r"[A-Za-z0-9@][\w./@-]*?(?=\s*+(?:[\[<>=!~;,#(\\]|@\s|$))")


def dependency(name: Token, end: int) -> Node:
    node = Node(name, None, Style.DEPENDENCY)
    node.end = end
    return node


def mark_dependencies(node: Node) -> None:
    """Turns `node` or its children into dependencies, where its name and shape say that they are."""
    steps = node.steps or (node.name.text,)
    if node.style is Style.ELEMENT:
        if _ELEMENT.fullmatch(steps[0]):
            fields = {child.name.text: child.value for child in node.children}
            name = next((fields[field] for field in _PACKAGE_FIELDS if field in fields), node.value)
            if name:
                group = fields.get("groupId") or fields.get("org")
                _mark(node, name._replace(text=f"{group.text}:{name.text}") if group else name)
    elif not node.children:
        return
    elif len(steps) > 1 and steps[-2].endswith("dependencies") and _has_source(node):
        _mark(node, Token(steps[-1], max(node.name.start, node.name.end - len(steps[-1])), node.name.end))
    elif steps[-1] in _GROUPED_TABLES:
        for extra in node.children:
            _mark_members(extra)
    elif _TABLE.fullmatch(steps[-1]) and not (node.is_list and steps[-1] == "packages"):
        _mark_members(node)


def _mark_members(table: Node) -> None:
    for member in table.children:
        written = unquoted(member.value) if member.value else None
        if member.style is Style.KEY:
            package, _, field = member.name.text.rpartition(".")
            if package and field in _SOURCE_FIELDS:  # serde.workspace = true
                _mark(member, Token(package, member.name.start, member.name.start + len(package)))
            elif _has_source(member) or (written and member.value and _is_version(member.value)):
                _mark(member, member.name)
        elif written and not member.children and (found := _PACKAGE.match(written.text[:200])):
            _mark(member, Token(found[0], written.start, written.start + found.end()))
        elif _has_source(member):
            names = [field.value for field in member.children if field.name.text == "name" and field.value]
            if names:
                _mark(member, unquoted(names[0]))
    if any(member.style is Style.DEPENDENCY for member in table.children):
        table.value = None


def _is_version(value: Token) -> bool:
    """A bare whole number is more likely a setting."""
    return not value.text.isdigit() and bool(_VERSION.fullmatch(unquoted(value).text))


def _has_source(node: Node) -> bool:
    return any(child.name.text in _SOURCE_FIELDS for child in node.children)


def _mark(node: Node, name: Token) -> None:
    node.end = max([node.end, *(child.end for child in node.children)])
    node.name, node.value, node.children, node.style = name, None, [], Style.DEPENDENCY
