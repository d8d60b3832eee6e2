"""The steps of a key, as `shop.mail.host` has three, and which of the keys around a nested one belong to it."""

import re
from collections.abc import Iterable, Sequence

Steps = tuple[str, ...]

SEPARATOR = re.compile(r"((?:\[\w*\])*[.:/]|(?<=[^_])__(?=[^_]))")
_VARIABLE = re.compile(r"_*[A-Z][A-Z\d_]*")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_VARIABLE_LIST = re.compile(
    r"(?i)(?:\w*[a-z_])?(?:environment(?:_?variables)?|envs?|env_?vars)|(?:build-)?args|literals"
)
_HOLDS_A_FILE = re.compile(r"appSettings|\.Values|.+\.(?:ya?ml|json|toml|properties|ini|conf)")
_OUTERMOST = re.compile(r"(?i)%?(?:dev(?:elopment)?|prod(?:uction)?|test|staging|defaults?|shared|(?:string)?data)")


def split_key(written: str) -> Steps:
    return tuple(filter(None, SEPARATOR.split(written)[::2]))


def letters_of(written: str) -> str:
    """What all spellings of a name have in common."""
    return _NOT_A_LETTER.sub("", written).lower()


def path_of(steps: Iterable[str]) -> Steps:
    """The same for each spelling of the steps."""
    return tuple(map(letters_of, steps))


def is_variable(written: str) -> bool:
    """Whether it is spelled as environment variables and build options are."""
    return bool(_VARIABLE.fullmatch(written))


def lists_variables(sections: Sequence[str]) -> bool:
    return bool(sections and _VARIABLE_LIST.fullmatch(sections[-1]))


def own_sections(sections: Sequence[str], name: str, format: str) -> Steps:
    """Without those that only hold keys: a list of variables, an embedded file, a profile, XML's root."""
    if not sections or is_variable(name) or (lists_variables(sections) and SEPARATOR.search(name)):
        return ()
    if format == "xml" and "." in name:
        return ()
    start = max((at for at, section in enumerate(sections, 1) if _HOLDS_A_FILE.fullmatch(section)), default=0)
    start = start or int(format == "xml" or bool(_OUTERMOST.fullmatch(sections[0])))
    return tuple(step for section in sections[start:] for step in split_key(section))


def below_a_node(sections: Steps) -> Steps:
    """A node of ROS reads its parameters without its own name."""
    return sections[sections.index("ros__parameters") + 1 :] if "ros__parameters" in sections else sections


def is_springs(path: str) -> bool:
    """Whether Spring reads the file, which makes one dotted name of each nested key."""
    return path.rpartition("/")[2].startswith(("application", "bootstrap")) and not path.endswith(".conf")
