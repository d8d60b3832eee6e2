"""What the connected editor can do, and the messages that go to it unasked."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ctx_lsp.lsp.protocol import Protocol


class Client:
    def __init__(self, protocol: Protocol) -> None:
        self._protocol = protocol
        self.notify = protocol.notify

    def capability(self, path: str) -> Any:
        """A client capability by its dotted name in lsprotocol, or None."""
        value: Any = self._protocol.client_capabilities
        for name in path.split("."):
            value = getattr(value, name, None)
        return value

    @property
    def encoding(self) -> str:
        encoding = self._protocol.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return types.PositionEncodingKind(encoding).value

    @property
    def prefers_markdown(self) -> bool:
        formats = self.capability("text_document.hover.content_format") or ()
        return next((each for each in formats if isinstance(each, types.MarkupKind)), None) == types.MarkupKind.Markdown

    @property
    def takes_action_literals(self) -> bool:
        return self.capability("text_document.code_action.code_action_literal_support") is not None

    @property
    def takes_related_information(self) -> bool:
        ways = ("publish_diagnostics", "diagnostic")
        return any(self.capability(f"text_document.{way}.related_information") for way in ways)

    @property
    def offers_to_pull(self) -> bool:
        return self.capability("text_document.diagnostic") is not None

    @property
    def pulls_diagnostics(self) -> bool:
        """A client that cannot be told to pull again would keep a warning that another file's edit has settled."""
        return self.offers_to_pull and bool(self.capability("workspace.diagnostics.refresh_support"))

    def warn(self, message: str) -> None:
        self.notify(
            types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(types.MessageType.Warning, f"ctx-lsp: {message}")
        )

    def inform(self, message: str) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(types.MessageType.Info, message))

    async def request(self, method: str, params: Any = None) -> tuple[bool, Any]:
        """Whether the client did as asked, and its result."""
        try:
            return True, await asyncio.wrap_future(self._protocol.send_request(method, params))
        except JsonRpcException:
            return False, None

    def refresh_annotations(self) -> None:
        """Has the client ask again for lenses and hints, and for the diagnostics that it pulls."""
        wanted = {
            types.WORKSPACE_DIAGNOSTIC_REFRESH: self.pulls_diagnostics,
            types.WORKSPACE_CODE_LENS_REFRESH: self.capability("workspace.code_lens.refresh_support"),
            types.WORKSPACE_INLAY_HINT_REFRESH: self.capability("workspace.inlay_hint.refresh_support"),
        }
        for method, is_wanted in wanted.items():
            if is_wanted:
                self._protocol.send_request(method)
