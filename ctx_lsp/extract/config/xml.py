"""XML. lxml judges whether the file is well-formed; it gives no columns, so the tags are located here."""

import html
import re
from contextlib import suppress

from lxml import etree

from ctx_lsp.extract.config.builder import build_facts
from ctx_lsp.extract.config.templates import without_templates
from ctx_lsp.extract.config.tree import MAX_NESTING, TOO_DEEP, Node, Outline, Style, Token, nameless, token_at
from ctx_lsp.extract.plain import read_plain
from ctx_lsp.model.facts import Facts, Form
from ctx_lsp.text.positions import LineIndex

_MARKUP = re.compile(
    r"""<(?:
        (?P<tag>[^\W\d][\w.:-]*+)(?P<attributes>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+)(?P<closed>>)?
        | /(?P<closing>[\w.:-]*+)\s*+>?
        | (?P<comment>!--(?:[^-]++|-(?!->))*+(?:-->)?)
        | !\[CDATA\[(?P<data>(?:[^\]]++|\](?!\]>))*+)(?:\]\]>)?
        | [!?](?:[^<>"']++|"[^"]*+"|'[^'<]*+')*+>?
    )""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'/]++))""")
_ENTITY = re.compile(r"&(?:[lg]t|amp|quot|apos|#\d{1,7}|#x[0-9A-Fa-f]{1,6});")
_CUSTOM_ENTITY = re.compile(r"&(?![lg]t;|amp;|quot;|apos;)(?=[A-Za-z_][\w.-]*+;)")
_DECLARATION = re.compile(r"\A\s*+<\?xml[^>]*+>")
_FEEDS_AND_PAGES = ("rss", "feed", "html", "svg", "urlset", "RDF", "opml", "testsuite", "testsuites", "kml", "gpx")


def read_xml(text: str) -> Facts:
    outline = Outline(text)
    plain = without_templates(text)
    _scan(outline, plain, outline.root, 0, len(text), Form.ENTRY, 0)
    if any(node.name.text in _FEEDS_AND_PAGES for node in outline.root.children):
        return read_plain(text)
    # A .config file need not be XML at all.
    if not outline.problems and text.lstrip().startswith("<") and not outline.has_branches:
        _check_syntax(outline, plain)
    return build_facts(outline)


def _scan(outline: Outline, plain: str, root: Node, start: int, end: int, form: Form, depth: int) -> None:
    text = outline.text
    stack: list[tuple[str, Node]] = [("", root)]
    content: Token | None = None
    """The text so far of the innermost open element."""
    has_elements = False
    for markup in _MARKUP.finditer(plain, start, end):
        if not has_elements and markup.start() > start and (between := token_at(text, start, markup.start())).text:
            content = token_at(text, content.start, between.end) if content else between
        start = markup.end()
        kind = markup.lastgroup
        if kind == "closed" or kind == "attributes":
            if len(stack) + depth > MAX_NESTING:
                outline.report(markup.start(), TOO_DEEP)
                return
            node = stack[-1][1].add(_element(text, markup, form))
            content, has_elements = None, True
            if kind == "closed" and plain[start - 2] != "/":
                stack.append((markup["tag"], node))
                has_elements = False
        elif kind == "closing":
            tags = [tag for tag, _ in stack]
            is_open = markup["closing"] in tags[1:]
            # A misspelt end tag still ends an element that holds only text.
            if not has_elements and len(stack) > 1 and (tags[-1] == markup["closing"] or not is_open):
                node = stack.pop()[1]
                is_empty = content is None and not node.children
                node.value = Token("", markup.start(), markup.start()) if is_empty else _decoded(content)
                node.end = start
            elif is_open:
                while (closed := stack.pop())[0] != markup["closing"]:
                    pass
                closed[1].end = start
            content, has_elements = None, True
        elif kind == "data":
            content = token_at(text, *markup.span("data"))
        elif kind == "comment":
            _comment(outline, plain, stack[-1][1], markup, len(stack) + depth)


def _element(text: str, markup: re.Match[str], form: Form) -> Node:
    node = Node(_local_name(markup["tag"], markup.end("tag")), None, Style.ELEMENT, form)
    node.start, node.end = markup.span()
    if "=" in markup["attributes"]:
        for attribute in _ATTRIBUTE.finditer(markup.string, *markup.span("attributes")):
            if not attribute[1].startswith(("xmlns", "xsi:", "xml:")):
                value = _decoded(token_at(text, *attribute.span(attribute.lastindex or 0)))
                node.add(Node(_local_name(attribute[1], attribute.end(1)), value, Style.ATTRIBUTE, form))
    return node


def _local_name(name: str, end: int) -> Token:
    local = name.rpartition(":")[2]
    return Token(local, end - len(local), end)


def _decoded(value: Token | None) -> Token | None:
    """Only the predefined entities are expanded, so a file can neither grow nor pull in another."""
    if value and "&" in value.text:
        return value._replace(text=_ENTITY.sub(lambda entity: html.unescape(entity[0]), value.text))
    return value


def _comment(outline: Outline, plain: str, parent: Node, markup: re.Match[str], depth: int) -> None:
    """A comment that starts and ends with a tag holds commented-out elements."""
    body = token_at(plain, markup.start() + 4, markup.end() - 3)
    if body.text.startswith("<") and body.text.endswith(">") and ("</" in body.text or "/>" in body.text):
        holder = nameless(body.start)
        _scan(outline, plain, holder, body.start, body.end, Form.COMMENTED, depth + 8)
        if holder.children:
            holder.children[0].start = markup.start()
            parent.children += holder.children
            return
    outline.comments.append(markup.span())


def _check_syntax(outline: Outline, plain: str) -> None:
    # The text is already decoded, and entities stay unexpanded, so neither declaration matters.
    source = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), _CUSTOM_ENTITY.sub("_", plain))
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, recover=True, encoding="utf-8")
    with suppress(etree.XMLSyntaxError):  # The parser's log has the cause.
        etree.fromstring(source.encode("utf-8", "replace"), parser)
    for error in parser.error_log.filter_from_fatals():
        is_fragment = error.type_name in ("ERR_DOCUMENT_END", "ERR_DOCUMENT_EMPTY")
        if not is_fragment:
            lines = LineIndex(plain.rstrip())
            cause = error.message.strip().partition("\n")[0][:160]
            offset = lines.offset(min(max(error.line, 1), len(lines.lines)))
            outline.report(offset, f"not well-formed XML ({cause}); elements near it may be misread")
        return
