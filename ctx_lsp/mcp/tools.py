"""The tools. Their docstrings and argument descriptions are what an agent reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import Field

from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.mcp.bounds import bounded
from ctx_lsp.model.errors import UserError
from ctx_lsp.wire.environment_shapes import EnvironmentsJson, ValuesJson
from ctx_lsp.wire.shapes import CheckJson, PackJson, SearchJson, SettingJson, SettingsJson, SurroundingsJson

LackName = Literal["unread", "unset", "undocumented"]
ContextTypeName = Literal["source_code", "config_schema", "documentation", "test_case", "build_log", "commit"]


class RelatedAnswer(SurroundingsJson):
    truncated: bool


class CheckAnswer(CheckJson):
    truncated: bool


class SettingAnswer(SettingJson):
    truncated: bool


class ValuesAnswer(ValuesJson):
    truncated: bool


class EnvironmentsAnswer(EnvironmentsJson):
    truncated: bool


class SettingsAnswer(SettingsJson):
    total: int
    truncated: bool


class Tools:
    def __init__(self, workspace: IndexedWorkspace) -> None:
        self._workspace = workspace

    @contextmanager
    def _current(self) -> Iterator[IndexedWorkspace]:
        """An agent edits a file and asks at once, sooner than a watcher would report it."""
        try:
            self._workspace.refresh()
            yield self._workspace
        except UserError as error:
            raise ToolError(str(error)) from error

    def search(
        self,
        query: Annotated[str, Field(description='Words, a name or a question; also "a phrase", prefix*, OR, NOT.')],
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
        type: Annotated[ContextTypeName | None, Field(description="Only contexts of this type.")] = None,
        path: Annotated[str | None, Field(description="Only files that match this path or pattern.")] = None,
        scope: Annotated[str | None, Field(description="Only this package or module.")] = None,
        tag: Annotated[str | None, Field(description="Only contexts with this tag.")] = None,
    ) -> SearchJson:
        """Find functions, config keys, doc sections, tests, CI failures and commits by words, best first.

        Case and identifier style do not matter, and Chinese works. Each result has a path, lines and a one-line
        snippet. To get its text, read its id as a resource or open the file; to get several passages at once, use
        `pack`.
        """
        with self._current() as workspace:
            types = [type] if type else []
            answer: SearchJson = bounded(
                workspace.search(query, limit=limit, types=types, path=path, scope=scope, tag=tag)
            )
        return answer

    def related(
        self,
        target: Annotated[str, Field(description="PATH, PATH:LINE[:COLUMN] from the root, a context id, or a name.")],
        depth: Annotated[int, Field(ge=0, le=3, description="Also return the graph within this many links.")] = 0,
    ) -> RelatedAnswer:
        """Learn what surrounds a file or symbol. Call it before you change one.

        For a file, `overview` has the settings that it reads, its docs, tests, recent CI failures, commits and
        conflicts. For a place, id or name, `setting` has every value stated for it, and `results` the related contexts.
        """
        with self._current() as workspace:
            answer: RelatedAnswer = bounded(workspace.related(target, depth=depth))
        return answer

    def check(
        self,
        paths: Annotated[list[str] | None, Field(description="Only conflicts in these files or folders.")] = None,
        since: Annotated[str | None, Field(description="Only conflicts newer than this git revision.")] = None,
    ) -> CheckAnswer:
        """Find settings whose values contradict each other across code, config and docs.

        Call it after you change a constant, a default, a config value or its docs; `since: "HEAD"` reports only what
        uncommitted edits brought. Either side may be the wrong one, and `fixes` are alternatives. If the answer is
        truncated, narrow it with `paths`.
        """
        with self._current() as workspace:
            answer: CheckAnswer = bounded(workspace.check(*paths or (), since=since))
        return answer

    def pack(
        self,
        question: Annotated[str, Field(description="A question about the project, in English or Chinese.")],
        budget: Annotated[int, Field(ge=50, le=16_000, description="The most tokens to return.")] = 2000,
    ) -> Annotated[CallToolResult, PackJson]:
        """Get the source passages that answer a question, with their config, docs and conflicts, in one call.

        Use it first for "how does X work?" or "where is X configured?". Each passage has its path and lines.
        """
        with self._current() as workspace:
            pack = workspace.pack(question, budget=budget)
        markdown = pack.pop("markdown")
        text = markdown if pack["passages"] else "No passage matches or fits. Try other words or a larger budget."
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=dict(pack))

    def setting(
        self,
        name: Annotated[str, Field(description="A config key, environment variable, flag or constant.")],
        near: Annotated[str | None, Field(description="A file that uses it, to choose among equal names.")] = None,
    ) -> SettingAnswer:
        """Get all that is known of one setting: its defaults, configured values, docs, overrides and conflicts.

        Call it before you change a value, to find every other place that has to change with it.
        """
        with self._current() as workspace:
            setting = workspace.setting(name, near=near)
        if setting is None:
            raise ToolError(f"no setting is named {name!r}; use `search` to find how it is spelled")
        answer: SettingAnswer = bounded(setting)
        return answer

    def settings(
        self,
        only: Annotated[LackName | None, Field(description="Only keys that nothing reads, sets or documents.")] = None,
        offset: Annotated[int, Field(ge=0, description="Skip this many, to go on after a truncated answer.")] = 0,
    ) -> SettingsAnswer:
        """List the project's config keys and environment variables, with the lines that set and read each.

        `unread` finds leftovers, `unset` what a deployment must supply, and `undocumented` what the docs lack.
        """
        with self._current() as workspace:
            listed = workspace.settings(**({only: True} if only else {}))
        settings = listed["settings"]
        answer: SettingsAnswer = bounded({**listed, "settings": settings[offset:], "total": len(settings)})
        return answer

    def values(
        self,
        name: Annotated[str, Field(description="A config key, environment variable, Kconfig symbol or macro.")],
        environment: Annotated[str | None, Field(description="Only this environment, profile or board.")] = None,
        near: Annotated[str | None, Field(description="A file that uses it, to choose among applications.")] = None,
    ) -> ValuesAnswer:
        """Get the value that a setting has in each environment, profile or board, and the line that wins.

        Call it for "what is this in production?", and to find the line to change. Where `state` is unknown, the value
        comes from outside the project: don't guess it.
        """
        with self._current() as workspace:
            answer: ValuesAnswer = bounded(workspace.values(name, environment=environment, near=near))
        return answer

    def environments(
        self, compare: Annotated[list[str] | None, Field(description="Two or more names of environments.")] = None
    ) -> EnvironmentsAnswer:
        """List the project's environments, profiles and boards, or with `compare` the settings that differ."""
        with self._current() as workspace:
            answer: EnvironmentsAnswer = bounded(workspace.environments(*compare or ()))
        return answer
