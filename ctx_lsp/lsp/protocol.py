"""pygls's protocol, with the answers that LSP 3.17 asks for where pygls stays silent."""

import json
from enum import Enum, EnumType
from typing import Any

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls import exceptions
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter

from ctx_lsp.lsp.stdio import refusal


def tolerant_converter() -> Converter:
    """A value that a later version of LSP has added to an enumeration stays a plain number or string."""

    def member_or_value(value: Any, kind: type[Enum]) -> Any:
        return next((member for member in kind if member.value == value), value)

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in types.ALL_TYPES_MAP.values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, member_or_value)
    return converter


class Protocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        self._own_requests: dict[str, type] = {}
        self._stages: set[str] = set()
        """Which of `initialize` and `shutdown` have come."""
        super().__init__(server, converter)  # It evaluates every property.
        # pygls's copy of a document splits lines at form feeds, and its handlers keep a future for each notification.
        kept = (types.INITIALIZE, types.SHUTDOWN, types.WORKSPACE_EXECUTE_COMMAND)
        for method in self.fm.builtin_features.keys() - kept:
            del self.fm.builtin_features[method]

    @property
    def exit_status(self) -> int:
        return 0 if types.SHUTDOWN in self._stages else 1

    def add_request_type(self, method: str, params: Any) -> None:
        """Has the parameters of one of the server's own requests checked and typed like those of LSP."""
        kinds = {"id": int | str, "params": params, "method": str, "jsonrpc": str}
        fields = {name: attrs.field(type=kind) for name, kind in kinds.items()}
        self._own_requests[method] = attrs.make_class("Request", fields)

    def get_message_type(self, method: str) -> type[Any] | None:
        return self._own_requests.get(method) or super().get_message_type(method)

    def receive(self, body: bytes) -> None:
        """Handles one message. A request always gets an answer."""
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            return self._refuse(None, exceptions.JsonRpcParseError())
        if not isinstance(message, dict) or not isinstance(message.get("id", 0), int | str):
            return self._refuse(None, exceptions.JsonRpcInvalidRequest())
        try:
            if "method" in message:
                self._admit(message)
            structured = self.structure_message({**message, "jsonrpc": self.VERSION})
            if message.get("method") in (types.INITIALIZE, types.SHUTDOWN):
                self._stages.add(message["method"])
            self.handle_message(structured)
        except exceptions.JsonRpcException as error:
            if "id" in message and "method" in message:
                self._refuse(message["id"], error)
            elif "id" in message:
                failure = {"code": error.code, "message": error.message}
                response = {"jsonrpc": self.VERSION, "id": message["id"], "error": failure}
                self.handle_message(self.structure_message(response))
        return None

    def _admit(self, message: dict[str, Any]) -> None:
        method = str(message["method"])
        is_request = "id" in message
        if method == types.EXIT or (method == types.CANCEL_REQUEST and not is_request):
            return
        if types.SHUTDOWN in self._stages:
            raise exceptions.JsonRpcInvalidRequest("the server is shutting down")
        if method == types.INITIALIZE and self._stages:
            raise exceptions.JsonRpcInvalidRequest("the server is already initialized")
        if method != types.INITIALIZE and not self._stages:
            raise exceptions.JsonRpcServerNotInitialized()
        if method not in self.fm.features and method not in self.fm.builtin_features:
            raise exceptions.JsonRpcMethodNotFound.of(method)
        if (kind := self.get_message_type(method)) and is_request != ("id" in attrs.fields_dict(kind)):
            raise exceptions.JsonRpcInvalidRequest()
        if method == types.WORKSPACE_EXECUTE_COMMAND and isinstance(params := message.get("params"), dict):
            params["arguments"] = params.get("arguments") or []  # Else pygls does not count them.
        if method in self._own_requests:
            message["params"] = message.get("params") or {}

    def _refuse(self, id: int | str | None, error: exceptions.JsonRpcException) -> None:
        if self.writer:
            self.writer.write(refusal(id, error.code, error.message))
