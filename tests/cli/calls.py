"""Runs the command line inside the test's process, which saves a Python start for each call."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple

from ctx_lsp.cli.main import main

CODE, CONFIG = "src/uart.cpp", "config/uart_config.xml"
UART = f"""
//- {CODE}
#include "uart.h"
#define TIMEOUT_MS 500

int connect_uart() {{
  return wait_ready(TIMEOUT_MS);
}}
//- {CONFIG}
<uart>
  <baudrate>115200</baudrate>
  <timeout unit="ms">300</timeout>
</uart>
//- docs/uart.md
# UART

`connect_uart` opens the port. 串口超时见配置。
"""
AGREEING_UART = UART.replace("TIMEOUT_MS 500", "TIMEOUT_MS 300")


class Call(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


def call(folder, *arguments):
    """`folder` is the current folder: a project, or a path."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with chdir(folder.root if hasattr(folder, "write_file") else folder), redirect_stdout(out), redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    out.flush()
    return Call(status, out.buffer.getvalue().decode(), err.getvalue())


def edit(project, path, old, new):
    text = (project.root / path).read_text("utf-8")
    assert old in text
    project.write_file(path, text.replace(old, new))


def reported_values(result):
    """For each finding of a JSON check, the values that conflict."""
    return [sorted(place["value"] for place in finding["locations"]) for finding in result.json["findings"]]
