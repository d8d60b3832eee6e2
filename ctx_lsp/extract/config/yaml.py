"""YAML, from libyaml's events."""

import re

import yaml

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.helm import values_read
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import (
    MAX_NESTING,
    MAX_PROBLEMS,
    TOO_DEEP,
    Node,
    Outline,
    Style,
    Token,
    nameless,
    quoted,
    token_at,
    unquoted,
)
from ctx_lsp.extract.config.yaml_aliases import Alias, resolve
from ctx_lsp.extract.config.yaml_comments import place_comments
from ctx_lsp.model.facts import Facts, Form, Trait
from ctx_lsp.text.values.strings import content_of

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# libyaml refuses control characters, and takes some others for line ends.
_UNREADABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_BUILD_PLACEHOLDER = re.compile(r"@(?<=[ \t]@)(?=[\w.-]++@)|%(?<=[ \t]%)(?=[\w.():]++%)")
_KEPT_FROM_GRADLE = re.compile(r"\\(?<!\\\\)(?=\$\{)")
"""Its `expand` takes the backslash of `\\${name}` away."""
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s*+)++")
_STRING_TAG = "tag:yaml.org,2002:str"
_BLANK_WITH_TAB = re.compile(r"^[ ]*+\t[ \t]*+(?=#|$)", re.MULTILINE)
_KEY_WITHOUT_SPACE = re.compile(r"^[ ]*+[^\W\d][\w.-]*+(?::(?![/\\])[^\s:]++|[ ]?：.*)[ \t]*+(?:#.*)?$", re.MULTILINE)
_NO_SPACE = "a key needs `:` and a space after it; as written, this line is text and sets nothing"
_PROFILE_KEYS = ("on-profile", "profiles", "spring.profiles", "spring.config.activate.on-profile")
_CAUSES = {
    "exceeded maximum nesting": f"nested more than {MAX_NESTING} levels deep",
    "could not find expected ':'": "a key has no colon",
    "mapping values are not allowed": "a value holds a colon without quotes, or the indentation is wrong",
    "did not find expected key": "the indentation or quoting is wrong",
    "did not find expected '-'": "the indentation is wrong",
    "did not find expected ',' or": "a bracket is not closed, or a comma is missing",
    "found unexpected end of stream": "a quote is not closed",
    "found character that cannot start": "a value starts with a reserved character and needs quotes",
}


def read_yaml(text: str) -> Facts:
    outline = yaml_outline(text)
    outline.reads += values_read(text)
    if "env(" in text:
        _declare_variables(outline.root)
    return build_facts(outline)


def _declare_variables(root: Node) -> None:
    """Symfony's parameter `env(PORT): 80` is that variable's default."""
    for node in root.descendants():
        if re.fullmatch(r"env\(\w+\)", node.name.text):
            node.name = Token(node.name.text[4:-1], node.name.start + 4, node.name.end - 1)
            node.form = Form.DECLARED if node.form is Form.ENTRY else node.form


def yaml_outline(text: str) -> Outline:
    """A line that libyaml refuses is left out, with what is indented below it, and the text is read again."""
    source = without_templates(text)
    source = _BUILD_PLACEHOLDER.sub("x", _UNREADABLE.sub("?", source))
    source = _KEPT_FROM_GRADLE.sub("x", source)
    if "\t" in source:
        source = _BLANK_WITH_TAB.sub(lambda blank: " " * len(blank[0]), source)
    problems: list[tuple[int, str]] = []
    while True:
        reader = _EventReader(Outline(text))
        try:
            reader.read(source)
            break
        except yaml.MarkedYAMLError as error:
            start, cause = _fault(source, error)
            mended = _without_block(source, start)
            if len(problems) == MAX_PROBLEMS - 1 or mended == source:
                problems.append((start, f"{cause}; the rest was not read"))
                break
            problems.append((start, f"{cause}; this entry was not read"))
            source = mended
    outline = reader.outline
    if not outline.has_branches:
        outline.problems += problems
    if "#" in source:
        place_comments(outline, source, reader.literal_spans)
    resolve(outline, reader.finished)
    if "profile" in source:
        _mark_test_profiles(outline.root)
    return outline


class _EventReader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.literal_spans: list[tuple[int, int]] = []
        """Quoted and block scalars, inside which `#` starts no comment."""
        self.finished: list[Alias | Node] = []
        self._anchored: dict[str, Token | Node | None] = {}

    def read(self, source: str) -> None:
        text = self.outline.text
        stack = [self.outline.root]
        flow_starts: list[int | None] = []
        complex_keys: list[Node] = []
        anchors: list[str | None] = []
        key: Node | None = None
        for event in yaml.parse(source, _LOADER):
            parent = stack[-1]
            if isinstance(event, yaml.NodeEvent):
                start, end = event.start_mark.index, event.end_mark.index  # type: ignore[union-attr]
                is_collection = isinstance(event, yaml.CollectionStartEvent)
                value = None if is_collection else self._scalar(event, source, start, end)
                if key is not None:
                    node, key = key, None
                elif parent.is_list:
                    node = parent.add(nameless(start))
                elif not flow_starts:
                    node = parent.add(nameless(start, Style.DOCUMENT))
                else:
                    name = unquoted(value) if value and value.start >= start else Token("", start, start)
                    node = parent.add(Node(name))
                    if not is_collection:
                        key = node
                        continue
                    complex_keys.append(node)
                if isinstance(event, yaml.CollectionStartEvent):
                    if len(stack) > MAX_NESTING:
                        self.outline.report(start, TOO_DEEP)
                        return
                    node.is_list = isinstance(event, yaml.SequenceStartEvent)
                    stack.append(node)
                    anchors.append(event.anchor)
                    flow_starts.append(end - 1 if event.flow_style else None)
                elif value:
                    if not (isinstance(event, yaml.ScalarEvent) and self._lacks_a_space(node, source, start, end)):
                        node.value = value
                    node.end = end if value.start < start else value.end
                elif isinstance(event, yaml.AliasEvent):
                    node.end = end
                    if isinstance(target := self._anchored.get(event.anchor or ""), Node):
                        self.finished.append(Alias(node, target, Token(text[start:end], start, end), len(stack)))
            elif isinstance(event, yaml.CollectionEndEvent):
                node, opened = stack.pop(), flow_starts.pop()
                key = complex_keys.pop() if complex_keys and complex_keys[-1] is node else None
                if anchor := anchors.pop():
                    self._anchored[anchor] = node
                if not node.is_list:
                    self.finished.append(node)
                if opened is not None:
                    node.end = max(node.end, event.end_mark.index)  # type: ignore[union-attr]
                    if node.has_only_values():
                        node.value = token_at(text, opened, node.end)
                elif node.children:
                    node.end = max(node.end, node.children[-1].end)

    def _scalar(self, event: yaml.NodeEvent, source: str, start: int, end: int) -> Token | None:
        if isinstance(event, yaml.ScalarEvent):
            value = self._written(event, source, start, end)
            if event.anchor:
                self._anchored[event.anchor] = value
            return value
        if event.anchor not in self._anchored and not self.outline.has_branches:
            self.outline.report(start, "this alias has no finished anchor before it; its value was not read")
        anchored = self._anchored.get(event.anchor or "")
        return anchored if isinstance(anchored, Token) else None

    def _written(self, event: yaml.ScalarEvent, source: str, start: int, end: int) -> Token | None:
        text, meant = self.outline.text, event.value
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(text, start, end)):
            start = properties.end()
        if event.style:
            if event.style in "|>":
                start, meant = text.find("\n", start, end) + 1 or end, meant.strip()
            self.literal_spans.append((start, end))
            value = token_at(text, start, end)
        else:
            value = Token(text[start:end], start, end)
        if not value.text or (event.tag and event.tag[0] == "!" and "${" not in value.text):
            return None  # What `!secret` or `!Ref` makes of its text is the program's affair.
        if event.tag == _STRING_TAG and not event.style:
            return value._replace(text=quoted(value.text))
        is_literal = meant == (content_of(value.text, "yaml") if event.style in ("'", '"') else value.text)
        if is_literal or "\n" in meant.strip() or source[start:end] != text[start:end]:
            return value
        return value._replace(text=quoted(meant))

    def _lacks_a_space(self, node: Node, source: str, start: int, end: int) -> bool:
        """`key:value` on a line of its own is valid YAML, as the text of the key above it."""
        line = 0 if node.style is Style.DOCUMENT else source.find("\n", node.start, end) + 1
        if node.style is Style.ITEM or (not line and node.style is Style.KEY) or source[start] in "\"'|>&!":
            return False
        if found := _KEY_WITHOUT_SPACE.search(source, max(line, start - 200), end):
            self.outline.report(found.start(), _NO_SPACE)
        return found is not None


def _fault(source: str, error: yaml.MarkedYAMLError) -> tuple[int, str]:
    """The start of the line to blame, and the cause."""
    problem = error.problem or "invalid YAML"
    began_earlier = any(part in (error.context or "") for part in ("simple key", "quoted scalar", "flow"))
    mark = (error.context_mark if began_earlier else None) or error.problem_mark
    start = source.rfind("\n", 0, min(mark.index, len(source.rstrip())) if mark else 0) + 1
    if re.match(r" *\t", source[start : start + 200]):
        return start, "a tab indents this line"
    if problem.startswith(("mapping values", "did not find expected <document start>")):
        before = source[:start].rstrip()
        line = before.rpartition("\n")[2]
        if line and not re.search(r":(?:\s|$)|^\s*[-#]", line):
            return len(before) - len(line), "a key has no colon, or no space after it"
    return start, next((cause for known, cause in _CAUSES.items() if problem.startswith(known)), problem)


def _without_block(source: str, start: int) -> str:
    line = source[start : start + 1000]
    indent = len(line) - len(line.lstrip(" "))
    below = r" *\t.*" if line[indent:].startswith("\t") else rf" {{{indent}}}[ \t].*"
    block = re.compile(rf".*(?:\n(?:{below}| *$))*+", re.MULTILINE).match(source, start)
    end = block.end() if block else start
    return source[:start] + re.sub(r"[^\n]", " ", source[start:end]) + source[end:]


def _mark_test_profiles(root: Node) -> None:
    """Spring keeps several profiles in one file, one document each."""
    for document in root.children:
        for node in document.descendants():
            if node.name.text in _PROFILE_KEYS and node.value and "test" in re.split(r"\W", node.value.text):
                document.traits = Trait.TEST
