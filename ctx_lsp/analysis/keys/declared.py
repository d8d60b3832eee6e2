"""What a project declares of a key's values: a type, bounds and choices."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from typing import Any, NamedTuple

from ctx_lsp.analysis.keys.enums import members_of_type
from ctx_lsp.analysis.keys.kconfig import Option, options_in
from ctx_lsp.analysis.keys.schemas import schema_at
from ctx_lsp.analysis.keys.uses import Binding, Use, uses_like
from ctx_lsp.analysis.settings.constants import evaluate, is_code
from ctx_lsp.model.facts import Trait
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.amounts import Amount
from ctx_lsp.text.values.kinds import Number
from ctx_lsp.text.words import compact


class Type(StrEnum):
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    TEXT = "text"
    HEX = "hex"


class Bound(NamedTuple):
    amount: Amount
    is_included: bool = True


@dataclass(frozen=True, slots=True)
class Declaration:
    type: Type | None = None
    least: Bound | None = None
    most: Bound | None = None
    choices: tuple[str, ...] = ()
    """As config spells them."""
    ignores_case: bool = False
    """Of the choices, and their separators too."""
    for_none: str = ""
    """The text that stands for no value."""


INTEGER = re.compile(r"[-+]?(?:\d[\d_]*(?:\.0*)?|0[xX][\da-fA-F]+)")
NUMBER = re.compile(r"(?i)[-+]?(?:(?:\d[\d_]*\.?\d*|\.\d+)(?:e[-+]?\d+)?[fd]?|0x[\da-f]+|\.?inf(?:inity)?|\.?nan)")
_SWITCHES = dict.fromkeys("true t yes y on 1".split(), True) | dict.fromkeys("false f no n off 0".split(), False)
_TYPES = {
    Type.INTEGER: r"u?int\d*|integer|u?long|short|[iu](?:\d+|size)|conint|\w+(?:tive|ict)int",
    Type.NUMBER: r"float\d*|double|f32|f64|number|(?:big)?decimal|confloat|\w+tivefloat",
    Type.BOOLEAN: r"bool|boolean|strictbool",
    Type.TEXT: r"str|string",
}
_KCONFIG = {
    "bool": Declaration(Type.BOOLEAN, choices=("y", "n")),
    "tristate": Declaration(Type.BOOLEAN, choices=("y", "m", "n")),
    "int": Declaration(Type.INTEGER),
    "hex": Declaration(Type.HEX),
    "string": Declaration(Type.TEXT),
}
_N = r"""\s*(?:value\s*=\s*)?["']?(-?[\w.]+)["']?\s*(?=[,)"\]])"""
_LIMITS = (
    # The pattern, whether it is the least, and whether it is included.
    (rf"(?:\b(?:ge|gte|min|min_value|minimum)\s*[=:]|\.(?:min|gte)\(|[@:](?:Decimal)?Min\(|\bRange\(){_N}", True, True),
    (rf"(?:\b(?:le|lte|max|max_value|maximum)\s*[=:]|\.(?:max|lte)\(|[@:](?:Decimal)?Max\(){_N}", False, True),
    (rf"\bRange\(-?[\w.]+,{_N}", False, True),
    (rf"(?:\bgt\s*=|\.(?:gt|greater)\(){_N}", True, False),
    (rf"(?:\blt\s*=|\.(?:lt|less)\(){_N}", False, False),
    (r"[@:]PositiveOrZero\b|\.nonnegative\(|\bNonNegative[IF]|\.port\(", True, True),
    (r"[@:]NegativeOrZero\b|\.nonpositive\(|\bNonPositive[IF]", False, True),
    (r"[@:]Positive\b|\.positive\(|\bPositive[IF]", True, False),
    (r"[@:]Negative\b|\.negative\(|\bNegative[IF]", False, False),
    (r"(?<=\.port\(\))", False, True),
)  # fmt: skip
_LISTED = re.compile(
    r"(?:\bLiteral\[|\.enum\(\s*\[|\.valid\(|\.oneOf\(\s*\[|\bchoices\s*[=:]\s*[\[({])([^\[\]()]*)[\])}]"
)
_LITERAL = re.compile(r"""\s*(?:["']([^"']*)["']|(-?\d[\d.]*))\s*""")
_NAMED_CHOICES = re.compile(r"\.(?:nativeEnum|enum)\((\w+)\)")
_TAKES_MORE = re.compile(
    r"\.(?:or|catch|allow|preprocess|union|array|transform|pipe|(?i:(?:to)?(?:lower|upper)case)|insensitive)\("
    r"|Validator\(|\bomitempty\b|\b(?:inclusive|groups)\s*[=:]|@(?:Size|Length|ValidateIf)"
)
_ANNOTATIONS = r"""(?:(?:@[\w:.]++(?:\((?:"[^"\n]*+"|[^()]|\([^()]*+\))*+\))?|\#?\[[^\n]*\])\s*+)*+"""
_MODIFIERS = (
    r"(?:(?:private|public|protected|internal|final|static|volatile|lateinit|open|override|pub|required)\s++)*+"
)
_MEMBER = re.compile(
    rf"""(?<![\w@.:]){_ANNOTATIONS}{_MODIFIERS}
    (?:(?:va[lr]\s++)?(?P<first>\w++)\s*+:\s*+(?P<after>[\w.]++(?:<[^<>]*+>)?)
    | (?P<before>[\w.]++(?:<[^;=()]*>|\[\])?)\??\s++(?P<second>\w++)(?=\s*+[;=,){{]))""",
    re.VERBOSE,
)
_PARSING_OPTION = re.compile(r"""\benv_parse_(\w++)["']?\s*+[=:]\s*+["']?([^"',)\s]*+)""")
_CALLS_A_TYPE = re.compile(r"""\b([A-Z][a-z]\w*+)(?:\.valueOf)?\([\w.]++[(\[]["']\Z""")
_ENDS_THE_CALL = re.compile(r"""["'](?:, ?["']\w*["'])?[)\]]\)""")
_GO_FIELD = re.compile(r"\s*(\w+)\s+\*?(\S+)\s+`")
_TOKEN = re.compile(
    r"""(?s)"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(?://|\#\s)[^\n]*+|[(\[{]|[)\]}]|[,;]|\n(?!\s*\.)"""
)
_PROSE = re.compile(r"""("[^"\s]*"|'[^'\s]*')|"[^"\n]*"|'[^'\n]*'|(?://|\#\s)[^\n]*""")
_LINES_AROUND = 8
_MAX_LINES = 30
_REACH = 800


class Member(NamedTuple):
    """The field or parameter that a key is bound to."""

    name: str
    type: str
    text: str
    """Its whole declaration."""


def switch_of(text: str) -> bool | None:
    return _SWITCHES.get(text.lower())


def declaration_named(snapshot: Snapshot, key: str, near: FileInfo) -> Declaration | None:
    """For a variable, a Kconfig symbol with its `CONFIG_`, or a whole dotted key."""
    uses = [use for use in uses_like(snapshot, key, near) if compact(use.key) == compact(key)]
    by_schema = _of_schema(schema_at(snapshot, near, tuple(key.split("."))))
    return by_schema or next(filter(None, (declared_by(snapshot, use) for use in uses)), None)


@remembered
def declared_by(snapshot: Snapshot, use: Use) -> Declaration | None:
    if use.binding is Binding.OPTION:
        return _of_option([each for each in options_in(snapshot, use.file) if each.name == use.claim.name])
    if (member := member_at(snapshot, use)) is None:
        return _of_a_call(snapshot, use)
    text = member.text if use.file.format == "go" else _PROSE.sub(r"\1", member.text)
    type = next((type for type, names in _TYPES.items() if re.fullmatch(names, member.type.lower())), None)
    type = Type.INTEGER if type is Type.NUMBER and re.search(r"\.(?:int|integer|port)\(", text) else type
    if _TAKES_MORE.search(text) or _has_a_validator(snapshot, use, member):
        return None
    declaration = Declaration(type, choices=_listed_choices(text))
    if type in (Type.INTEGER, Type.NUMBER):
        for is_least, bound in _bounds(snapshot, use, text):
            declaration = replace(declaration, least=bound) if is_least else replace(declaration, most=bound)
    elif type is None and not declaration.choices:
        name = named[1] if (named := _NAMED_CHOICES.search(text)) else member.type
        choices = members_of_type(snapshot, use.file, name) if re.fullmatch(r"[A-Z]\w+", name) or named else ()
        declaration = Declaration(choices=choices, ignores_case=not named and use.file.format != "python")
    if declaration == Declaration(ignores_case=declaration.ignores_case):
        return None
    return _as_pydantic_parses(snapshot, use, member, declaration) if use.file.format == "python" else declaration


def _as_pydantic_parses(snapshot: Snapshot, use: Use, member: Member, declaration: Declaration) -> Declaration | None:
    """Its `env_parse_` options turn a variable's text into a value before any field sees it."""
    options = dict(_PARSING_OPTION.findall(snapshot.text(use.file.path)))
    if options.get("enums") == "True" and declaration.choices and not _listed_choices(member.text):
        return None
    return replace(declaration, for_none=options.get("none_str", ""))


def _of_a_call(snapshot: Snapshot, use: Use) -> Declaration | None:
    """`Fuel(os.environ["FUEL"])`, `Fuel.valueOf(System.getenv("FUEL"))`."""
    if use.file.format not in ("python", "java", "kotlin"):
        return None
    line, (_, start, _, end) = snapshot.lines(use.file.path)[use.claim.name_span.line - 1], use.claim.name_span
    called = _CALLS_A_TYPE.search(line, max(start - 120, 0), start - 1) if _ENDS_THE_CALL.match(line, end - 1) else None
    choices = members_of_type(snapshot, use.file, called[1]) if called else ()
    return Declaration(choices=choices) if choices else None


def _of_schema(schema: dict[str, Any]) -> Declaration | None:
    type = next((each for each in Type if schema.get("type") == each.replace("text", "string")), None)
    least, most = (
        Bound(each) if isinstance(each := schema.get(name), int) else None for name in ("minimum", "maximum")
    )
    listed = schema["enum"] if isinstance(schema.get("enum"), list) else []
    choices = tuple(each if isinstance(each, str) else json.dumps(each) for each in listed)
    return Declaration(type, least, most, choices) if type or choices else None


def _of_option(options: list[Option]) -> Declaration | None:
    declaration = next((_KCONFIG[option.type] for option in options if option.type), None)
    ranges = [each for option in options for each in option.ranges]
    known = [each for each in ranges if each]
    if declaration is None or not known or len(known) < len(ranges):
        return declaration
    # Which of several ranges holds depends on the build.
    return replace(declaration, least=Bound(min(low for low, _ in known)), most=Bound(max(high for _, high in known)))


def _bounds(snapshot: Snapshot, use: Use, text: str) -> Iterator[tuple[bool, Bound]]:
    for pattern, is_least, is_included in _LIMITS:
        if found := re.search(pattern, text):
            written = found[1] if found.lastindex else "0" if found[0] else "65535"
            if isinstance(number := evaluate(snapshot, use.placed, written), Number):
                yield is_least, Bound(number.amount, is_included)


def _listed_choices(text: str) -> tuple[str, ...]:
    if tag := re.search(r"\boneof=([\w .-]+)", text):
        return tuple(tag[1].split())
    if pattern := re.search(r'@(?:field:)?Pattern\(regexp\s*=\s*"\^?\(?([\w-]+(?:\|[\w-]+)+)\)?\$?"\)', text):
        return tuple(pattern[1].split("|"))
    listed = _LISTED.search(text)
    items = [_LITERAL.fullmatch(item) for item in listed[1].split(",") if item.strip()] if listed else []
    return tuple(item[2] or item[1] for item in items if item) if all(items) else ()


def _has_a_validator(snapshot: Snapshot, use: Use, member: Member) -> bool:
    """One that sees the text first, and may turn anything into a valid value."""
    if use.file.format != "python":
        return False
    validators = re.findall(r"validator\(([^()]*)\)", snapshot.text(use.file.path))
    return any(
        re.search(rf"""["'](?:{re.escape(member.name)}|\*)["']""", each) and re.search("before|pre", each)
        for each in validators
    )


@remembered
def member_at(snapshot: Snapshot, use: Use) -> Member | None:
    """For a call that reads the key, one with no name and no type."""
    if not is_code(use.file):
        return None
    lines, (number, column, _, end) = snapshot.lines(use.file.path), use.claim.name_span
    line, language = lines[number - 1], use.file.format
    if language == "go":
        return Member(field[1], field[2], line) if (field := _GO_FIELD.match(line)) else None
    rest = "\n".join([line[column - 1 :], *lines[number : number + _MAX_LINES]])
    if language in ("java", "kotlin", "csharp", "rust"):
        above = "\n".join([*lines[max(number - 1 - _LINES_AROUND, 0) : number - 1], line[: column - 1]])[-_REACH:]
        is_annotation = use.binding is not Binding.LITERAL or use.claim.traits & Trait.FLAG or above.endswith("${")
        return _annotated_member(above + rest[:_REACH], len(above)) if is_annotation else None
    if use.binding is not Binding.FIELD:
        return Member("", "", up_to_its_end(rest[end - column + 1 :], "")) if use.claim.traits & Trait.FLAG else None
    text = up_to_its_end(rest, "\n" if language == "python" else ",;")
    if language != "python" and (decorated := _decorated_member(lines, number, use.claim.name)):
        return decorated
    if language != "python":
        type = re.search(r"(?:z|Joi)\s*\.(?:coerce\s*\.)?(\w+)", text)
        return Member(use.claim.name, type[1] if type else "", text)
    hint = re.sub(r"\s*\|\s*None\b|\bNone\s*\|\s*|\b(?:Optional|Annotated)\[\s*|\w+\.", "", text.partition(":")[2])
    type = re.match(r"\s*(\w+)(?:\[[^\[\]]*\]|\([^()]*\))?\s*(?:[=,\]#]|$)", hint)
    is_single = type and type[1].lower() not in ("list", "set", "tuple", "dict", "union", "sequence")
    return Member(use.claim.name, type[1], text) if type and is_single else Member(use.claim.name, "", "")


def _decorated_member(lines: list[str], number: int, name: str) -> Member | None:
    decorators = list(
        takewhile(
            lambda line: line.lstrip().startswith("@"), reversed(lines[max(number - 1 - _LINES_AROUND, 0) : number - 1])
        )
    )
    text = "\n".join((*decorators, lines[number - 1]))
    type = "int" if "@IsInt" in text else "".join(re.findall(rf"{re.escape(name)}[!?]?: (\w+)", text)[:1])
    return Member(name, "" if "@Transform" in text else type, text) if decorators else None


def _annotated_member(text: str, offset: int) -> Member | None:
    found = next((each for each in _MEMBER.finditer(text) if each.end() > offset), None)
    if found is None or found.start() > offset:
        return None
    type = re.sub(r"^Option(?:al)?<(.*)>$", r"\1", found["after"] or found["before"])
    return Member(found["first"] or found["second"], type.rpartition(".")[2], found[0])


def up_to_its_end(text: str, enders: str) -> str:
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (depth == 0 and token[0] in enders):
            return text[: token.start()]
    return text
