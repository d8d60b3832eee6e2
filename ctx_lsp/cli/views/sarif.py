"""Findings as SARIF 2.1.0, which code scanning services read."""

import hashlib
import json
from typing import Any
from urllib.parse import quote

from ctx_lsp.analysis.conflicts.rules.listing import RULES
from ctx_lsp.version import __version__
from ctx_lsp.wire.shapes import CheckJson, FindingJson, LocationJson

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "information": "note", "hint": "note"}
_HELP = "Correct the side that is wrong, or write `ctx-lsp: ignore[{rule}]` in a comment at the value."


def sarif_log(report: CheckJson, prefix: str) -> dict[str, Any]:
    """`prefix` leads from the top of the repository to the root, since services resolve paths from the top."""
    rules = [
        {
            "id": rule.name.value,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.summary + "."},
            "help": {"text": _HELP.format(rule=rule.name.value)},
        }
        for rule in RULES
    ]
    notifications = [
        {
            "level": "warning",
            "message": _message(problem["message"]),
            "locations": [{"physicalLocation": {"artifactLocation": _artifact(prefix + problem["path"])}}],
        }
        for problem in report["problems"]
    ]
    run = {
        "tool": {"driver": {"name": "ctx-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, prefix) for finding in report["findings"]],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: FindingJson, prefix: str) -> dict[str, Any]:
    first, *others = finding["locations"]
    said = sorted((place["path"], place["name"], place["value"] or "") for place in finding["locations"])
    return {
        "ruleId": finding["rule"],
        "level": _LEVELS[finding["severity"]],
        "message": _message(f"{finding['message']}\nWhy: {finding['reason']}"),
        "locations": [_location(first, prefix)],
        "relatedLocations": [
            {"id": number, **_location(other, prefix), "message": _message(other.get("message", other["name"]))}
            for number, other in enumerate(others, 1)
        ],
        "partialFingerprints": {"statements/v1": hashlib.sha256(json.dumps(said).encode()).hexdigest()[:32]},
    }


def _message(text: str) -> dict[str, str]:
    """Viewers read `[text](target)` in a plain message as a link."""
    return {"text": text.replace("](", "] (")}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _location(location: LocationJson, prefix: str) -> dict[str, Any]:
    region = {
        "startLine": location["line"],
        "startColumn": location["column"],
        "endLine": location["end_line"],
        "endColumn": location["end_column"],
    }
    return {"physicalLocation": {"artifactLocation": _artifact(prefix + location["path"]), "region": region}}
