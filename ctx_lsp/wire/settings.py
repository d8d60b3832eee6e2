"""Settings and findings as JSON."""

from collections.abc import Iterable

from ctx_lsp.model.facts import Span
from ctx_lsp.model.files import Problem
from ctx_lsp.model.settings import Finding, Fix, Setting, Statement
from ctx_lsp.wire.shapes import (
    CheckJson,
    FindingJson,
    FixJson,
    LocationJson,
    ProblemJson,
    SettingJson,
    SettingsJson,
    SpanJson,
)


def span_json(span: Span) -> SpanJson:
    return {"line": span.line, "column": span.column, "end_line": span.end_line, "end_column": span.end_column}


def location_json(statement: Statement) -> LocationJson:
    line, column, end_line, end_column = statement.span
    return {
        "path": statement.path,
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
        "type": str(statement.type),
        "name": statement.name,
        "role": str(statement.role),
        "value": statement.value,
        "meaning": statement.meaning,
        "note": statement.note,
        "reason": statement.reason,
    }


def _fix_json(fix: Fix) -> FixJson:
    return {"title": fix.title, "path": fix.path, **span_json(fix.span), "new_text": fix.new_text}


def finding_json(finding: Finding) -> FindingJson:
    shown: FindingJson = {
        "rule": str(finding.rule),
        "severity": str(finding.severity),
        "setting": finding.setting,
        "message": finding.message,
        "reason": finding.reason,
        "locations": [
            {**location_json(statement), "message": message}
            for statement, message in zip(finding.locations, finding.messages, strict=True)
        ],
        "fixes": [_fix_json(fix) for fix in finding.fixes],
    }
    if len(finding.fix_all) > 1:
        shown["fix_all"] = [_fix_json(fix) for fix in finding.fix_all]
    if finding.environments:
        shown["environments"] = list(finding.environments)
    return shown


def problem_json(problem: Problem) -> ProblemJson:
    return {"path": problem.path, "message": problem.message}


def check_json(findings: Iterable[Finding], problems: Iterable[Problem]) -> CheckJson:
    return {
        "findings": [finding_json(finding) for finding in findings],
        "problems": [problem_json(problem) for problem in problems],
    }


def setting_json(setting: Setting) -> SettingJson:
    return {
        "name": setting.name,
        "locations": [location_json(statement) for statement in setting.statements],
        "findings": [finding_json(finding) for finding in setting.findings],
    }


def settings_json(settings: Iterable[Setting], only: Iterable[str]) -> SettingsJson:
    return {
        "only": sorted(map(str, only)),
        "settings": [{"name": each.name, "locations": list(map(location_json, each.statements))} for each in settings],
    }
