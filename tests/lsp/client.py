"""A small LSP client that drives a real server process. It needs only the standard library."""

import itertools
import json
import subprocess
import sys
import threading
from pathlib import Path

SERVER = [sys.executable, "-m", "ctx_lsp", "serve"]
PATIENCE = 60
CAPABILITIES = {
    "window": {"workDoneProgress": True, "showDocument": {"support": True}},
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["", "quickfix"]}}},
        "publishDiagnostics": {"relatedInformation": True, "versionSupport": True},
    },
}


class ResponseError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def document(path):
    return {"uri": path if isinstance(path, str) else path.as_uri()}


def at(path, line, character):
    """The parameters for a position, counted from 0."""
    return {"textDocument": document(path), "position": {"line": line, "character": character}}


class Client:
    def __init__(self, command=SERVER, **options):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)
        self.received = []
        """The server's notifications and requests, in order."""
        self.diagnostics = {}
        """The last ones pushed for each URI."""
        self.replies = {"window/showDocument": lambda _: {"success": True}}
        """For a method, the function that answers the server's request. The default answer is null."""
        self._responses = {}
        self._numbers = itertools.count(1)
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._writing:
            self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()
            self._reader.join(10)
            self.process.stdout.close()

    def initialize(self, *roots, capabilities=None, options=None):
        """`capabilities` replaces top-level entries of the default ones."""
        params = {
            "processId": None,
            "rootUri": None,
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name} for root in roots],
            "capabilities": CAPABILITIES | (capabilities or {}),
            "initializationOptions": options,
        }
        self.capabilities = self.request("initialize", params)["capabilities"]
        self.notify("initialized", {})
        return self

    def wait_until_indexed(self, passes=1, seconds=PATIENCE):
        def ends():
            return sum(params["value"]["kind"] == "end" for params in self.params_of("$/progress"))

        self.wait_for(lambda: ends() >= passes, seconds)
        return self

    def wait_for(self, condition, seconds=PATIENCE):
        """The condition's first true value. It is tried again after each message."""
        with self._news:
            value = self._news.wait_for(condition, seconds)
        assert value, f"not within {seconds} s; the last messages were {self.received[-3:]}"
        return value

    def params_of(self, method):
        return [message.get("params") for message in list(self.received) if message["method"] == method]

    def send_request(self, method, params=None):
        number = next(self._numbers)
        self.send({"id": number, "method": method} | ({} if params is None else {"params": params}))
        return number

    def result(self, number):
        response = self.wait_for(lambda: self._responses.pop(number, None))
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def request(self, method, params=None):
        return self.result(self.send_request(method, params))

    def notify(self, method, params=None):
        self.send({"method": method} | ({} if params is None else {"params": params}))

    def send(self, message):
        self.send_body(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_body(self, body):
        with self._writing:
            if not self.process.stdin.closed:
                self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
                self.process.stdin.flush()

    def open(self, path, text=None):
        text = Path(path).read_bytes().decode("utf-8-sig", "replace") if text is None else text
        item = document(path) | {"languageId": "plaintext", "version": 0, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return text

    def change(self, path, text, where=None):
        """Replaces the range `where`, or the whole text. Returns the new version."""
        change = {"text": text} | ({"range": where} if where else {})
        version = next(self._numbers)
        params = {"textDocument": document(path) | {"version": version}, "contentChanges": [change]}
        self.notify("textDocument/didChange", params)
        return version

    def close(self, path):
        self.notify("textDocument/didClose", {"textDocument": document(path)})

    def hover(self, path, line, character):
        result = self.request("textDocument/hover", at(path, line, character))
        return result["contents"]["value"] if result else ""

    def _read(self):
        output = self.process.stdout
        while header := output.readline():
            length = int(header.removeprefix(b"Content-Length:"))
            while output.readline().strip():
                pass
            self._receive(json.loads(output.read(length)))

    def _receive(self, message):
        method, params = message.get("method"), message.get("params")
        if method and "id" in message:
            self.send({"id": message["id"], "result": self.replies.get(method, lambda _: None)(params)})
        with self._news:
            if method is None:
                self._responses[message["id"]] = message
            else:
                self.received.append(message)
            if method == "textDocument/publishDiagnostics":
                self.diagnostics[params["uri"]] = params["diagnostics"]
            self._news.notify_all()
