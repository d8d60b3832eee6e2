"""Findings as the workflow commands that GitHub Actions turns into annotations."""

from collections.abc import Iterator, Mapping

from ctx_lsp.wire.shapes import CheckJson

_COMMANDS = {"error": "error", "warning": "warning", "information": "notice", "hint": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(report: CheckJson, prefix: str) -> Iterator[str]:
    """Every place gets one. GitHub shows only the first ten of a step, so each finding's first place leads."""
    places = [(number, at, finding) for finding in report["findings"] for number, at in enumerate(finding["locations"])]
    for _, place, finding in sorted(places, key=lambda each: each[0]):
        properties = {"file": prefix + place["path"], "line": place["line"], "endLine": place["end_line"]}
        if place["line"] == place["end_line"]:  # GitHub takes columns only within one line.
            properties |= {"col": place["column"], "endColumn": place["end_column"]}
        properties["title"] = f"ctx-lsp ({finding['rule']})"
        yield workflow_command(_COMMANDS[finding["severity"]], properties, place.get("message", finding["message"]))
    for problem in report["problems"]:
        properties = {"file": prefix + problem["path"], "title": "ctx-lsp (not fully checked)"}
        yield workflow_command("notice", properties, problem["message"])


def workflow_command(name: str, properties: Mapping[str, object], message: str) -> str:
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return f"::{name} {listed}::{message.translate(_IN_MESSAGE)}"
