import textwrap

import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.indexing import logs
from ctx_lsp.indexing.logs import read_log_text


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8-sig"):
        (tmp_path / "log").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_log_text(tmp_path / "log", encoding)

    return read


def failures(text):
    """Each failure's name, and the places that it names."""
    facts = extract("log", text)
    return {
        region.name: [
            f"{each.target}:{each.detail}" for each in facts.references if region.line <= each.line <= region.end_line
        ]
        for region in facts.regions[1:]
    }


TOOLS = {
    "gcc": (
        """
        src/a.c:3:1: warning: unused variable 'error'
        ../src/uart.c:12:5: error: 'baud' undeclared
           12 |     baud = 1;
        make[2]: *** [Makefile:7: uart.o] Error 1
        """,
        {"'baud' undeclared": ["../src/uart.c:12"]},
    ),
    "gcc in Chinese": ("src/串口.c:12:5: 错误：‘baud’未声明", {"‘baud’未声明": ["src/串口.c:12"]}),
    "msvc": (
        r"1>D:\a\fw\src\uart.cpp(12,5): error C2065: 'baud': undeclared identifier",
        {"'baud': undeclared identifier": ["D:/a/fw/src/uart.cpp:12"]},
    ),
    "linker": (
        """
        uart.c:(.text+0x1a): undefined reference to `crc8'
        collect2: error: ld returned 1 exit status
        """,
        {"uart.c:(.text+0x1a): undefined reference to `crc8'": ["uart.c:"]},
    ),
    "tsc": ("src/app.ts:4:7 - error TS2322: Type 'a' is wrong.", {"Type 'a' is wrong.": ["src/app.ts:4"]}),
    "rustc": (
        """
        error[E0425]: cannot find value `baud`
          --> src/uart.rs:12:5

        error: could not compile `fw` due to 1 previous error
        """,
        {"cannot find value `baud`": ["src/uart.rs:12"]},
    ),
    "go": (
        """
        --- FAIL: TestDial (0.00s)
            dial_test.go:21: got 3, want 4
        FAIL
        pkg/net/dial.go:9:2: undefined: retry
        """,
        {"TestDial": ["dial_test.go:21"], "undefined: retry": ["pkg/net/dial.go:9"]},
    ),
    "pytest": (
        """
        =================== FAILURES ===================
        _________________ test_charge __________________

        tests/test_pay.py:8: in test_charge
        /opt/venv/lib/python3.11/site-packages/requests/api.py:59: in post
        pay/gateway.py:20: TimeoutError
        _ TestRefund.test_with_a_long_name[a.b] _
        _ _ _ _ _ _ _
        pay/refund.py:3: KeyError
        ============ short test summary info ===========
        FAILED tests/test_pay.py::test_charge - TimeoutError
        FAILED tests/test_pay.py::TestRefund::test_with_a_long_name[a.b]
        """,
        {
            "test_charge": ["tests/test_pay.py:8", "pay/gateway.py:20"],
            "TestRefund.test_with_a_long_name[a.b]": ["pay/refund.py:3"],
        },
    ),
    "traceback": (
        """
        Traceback (most recent call last):
          File "/srv/my app/run.py", line 3, in <module>
            main()
        KeyError: 'PORT'
        """,
        {"KeyError: 'PORT'": ["/srv/my app/run.py:3"]},
    ),
    "maven": (
        """
        [ERROR] /ci/src/main/java/shop/Cart.java:[14,9] cannot find symbol
        [ERROR] Tests run: 2, Failures: 1, Time elapsed: 0.1 s <<< FAILURE! - in shop.CartTest
        [ERROR] shop.CartTest.adds  Time elapsed: 0.01 s  <<< FAILURE!
        java.lang.AssertionError: expected 2
        \tat shop.CartTest.adds(CartTest.java:31)
        """,
        {
            "cannot find symbol": ["/ci/src/main/java/shop/Cart.java:14"],
            "shop.CartTest.adds": ["shop/CartTest.java:31"],
        },
    ),
    "jest": (
        """
          ● cart › adds

            Expected: 2

              at Object.<anonymous> (src/cart.test.ts:9:20)
        Tests: 1 failed
        """,
        {"cart › adds": ["src/cart.test.ts:9"]},
    ),
    "unity": (
        "test/test_uart.c:40:test_open:FAIL: Expected 1",
        {"test/test_uart.c:40:test_open:FAIL: Expected 1": ["test/test_uart.c:40"]},
    ),
    "assert": (
        "test_uart: /ci/tests/test_uart.cpp:14: void opens(): Assertion `ok' failed.",
        {"Assertion `ok' failed.": ["/ci/tests/test_uart.cpp:14"]},
    ),
    "gradle": (
        """
        > Task :cart:compileJava FAILED
        /ci/cart/src/main/java/shop/Cart.java:14: error: cannot find symbol
                total(items);
        e: file:///ci/app/src/main/kotlin/Shop.kt:7:5 Unresolved reference: cart
        CartTest > adds() FAILED
            org.opentest4j.AssertionFailedError at CartTest.java:31

        FAILURE: Build failed with an exception.
        """,
        {
            "cannot find symbol": ["/ci/cart/src/main/java/shop/Cart.java:14"],
            "Unresolved reference: cart": ["/ci/app/src/main/kotlin/Shop.kt:7"],
            "CartTest > adds()": ["CartTest.java:31"],
        },
    ),
    "dotnet build": (
        """
        /ci/Shop/Cart.cs(14,9): error CS0103: The name 'total' does not exist [/ci/Shop/Shop.csproj]

        Build FAILED.

        /ci/Shop/Cart.cs(14,9): error CS0103: The name 'total' does not exist [/ci/Shop/Shop.csproj]
            1 Error(s)
        """,
        {"The name 'total' does not exist [/ci/Shop/Shop.csproj]": ["/ci/Shop/Cart.cs:14", "/ci/Shop/Shop.csproj:"]},
    ),
    "dotnet test": (
        """
          Failed Shop.Tests.CartTests.Adds(count: 2) [12 ms]
          Error Message:
           System.InvalidOperationException: empty
          Stack Trace:
             at Shop.Tests.CartTests.Adds() in /ci/Shop.Tests/CartTests.cs:line 31
          Passed Shop.Tests.CartTests.Clears [1 ms]
          Failed Shop.Tests.CartTests.Removes [< 1 ms]
          Stack Trace:
             at Shop.Cart.Remove() in D:\\a\\Shop\\Cart.cs:line 9

        Failed!  - Failed:     2, Passed:     1, Skipped:     0
        """,
        {
            "Shop.Tests.CartTests.Adds(count: 2)": ["/ci/Shop.Tests/CartTests.cs:31"],
            "Shop.Tests.CartTests.Removes": ["D:/a/Shop/Cart.cs:9"],
        },
    ),
    "googletest": (
        """
        [ RUN      ] Uart.Opens
        /ci/tests/uart_test.cpp:14: Failure
        Expected equality of these values:
          open_uart()
            Which is: -1
        [  FAILED  ] Uart.Opens (0 ms)
        [ RUN      ] Uart.Closes
        [       OK ] Uart.Closes (0 ms)
        [ RUN      ] Uart.Throws
        unknown file: Failure
        C++ exception with description "busy" thrown in the test body.
        [  FAILED  ] Uart.Throws (1 ms)
        [  FAILED  ] 2 tests, listed below:
        [  FAILED  ] Uart.Opens
        [  FAILED  ] Uart.Throws
        """,
        {"Uart.Opens": ["/ci/tests/uart_test.cpp:14"], "Uart.Throws": []},
    ),
    "tap": (
        """
        ok 1 - reports an error
        not ok 2 - adds an item
          ---
          location: '/ci/test/cart.test.js:9:3'
          error: 'Expected 2'
          ...
        not ok 3 - refunds # TODO not written yet
        not ok 4 opens the port
        # (in test file test/uart.bats, line 12)
        1..4
        """,
        {"adds an item": ["/ci/test/cart.test.js:9"], "opens the port": ["test/uart.bats:12"]},
    ),
    "cmake": (
        """
        CMake Error at src/CMakeLists.txt:7 (add_executable):
          Cannot find source file:

            comm/uart.cpp

        -- Configuring incomplete, errors occurred!
        """,
        {"CMake Error at src/CMakeLists.txt:7 (add_executable):": ["src/CMakeLists.txt:7", "comm/uart.cpp:"]},
    ),
    "unittest": (
        """
        ======================================================================
        FAIL: test_charge (tests.test_pay.PayTest.test_charge)
        ----------------------------------------------------------------------
        Traceback (most recent call last):
          File "/ci/tests/test_pay.py", line 8, in test_charge
        AssertionError: 1 != 2

        ----------------------------------------------------------------------
        Ran 2 tests in 0.001s

        FAILED (failures=1)
        """,
        {"test_charge (tests.test_pay.PayTest.test_charge)": ["/ci/tests/test_pay.py:8"]},
    ),
    "go panic": (
        """
        panic: runtime error: index out of range [3] with length 3

        goroutine 1 [running]:
        main.pick(...)
        \t/ci/cmd/shop/main.go:17 +0x1d
        runtime.main()
        \t/usr/local/go/src/runtime/proc.go:250 +0x212
        exit status 2
        """,
        {"panic: runtime error: index out of range [3] with length 3": ["/ci/cmd/shop/main.go:17"]},
    ),
    "rust panic": (
        """
        ---- uart::opens stdout ----
        thread 'uart::opens' panicked at src/uart.rs:40:9:
        assertion failed: port.is_open()
        note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace

        test result: FAILED. 0 passed; 1 failed
        error: test failed, to rerun pass `--lib`
        """,
        {"thread 'uart::opens' panicked at src/uart.rs:40:9:": ["src/uart.rs:40"]},
    ),
    "success": ("gcc -Werror -c src/error.c\n0 errors, 0 failures\ntest_error_paths PASSED\nFailed: 0", {}),
}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("prefix", ["", "2025-03-11T09:30:13.3301980Z ", "[09:30:13] ", "#8 12.34 ", "\x1b[31m"])
def test_failures_of_each_tool(read, tool, prefix):
    log, expected = TOOLS[tool]
    lines = textwrap.dedent(log).strip("\n").split("\n")
    assert failures(read("".join(f"{prefix}{line}\r\n" for line in lines))) == expected


def test_a_large_log_is_bounded_and_keeps_its_line_numbers(read, monkeypatch):
    monkeypatch.setattr(logs, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(logs, "MAX_KEPT_CHARS", 5000)
    lines = [f"compiling unit {number} of the firmware" for number in range(20_000)]
    for number in range(150, 20_000, 100):
        lines[number] = f"src/a.c:{number}:1: error: fault {number}"
    text = read("\n".join(lines))
    assert len(text.replace("\n", "")) < 11_000
    assert all(kept in ("", line) for kept, line in zip(text.split("\n"), lines, strict=False))
    found = {region.name: region.line for region in extract("log", text).regions}
    assert (found["fault 150"], found["fault 19950"]) == (151, 19951)


def test_an_endless_line_is_cut(read):
    text = read("word " * 400_000 + "\nsrc/a.c:1:1: error: late\n")
    assert len(text) < 3000
    assert extract("log", text).regions[1].line == 2


JUNIT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="pay" timestamp="2025-03-11T09:30:00">
    <testcase classname="tests.test_pay" name="test_refund"><system-out>error: handled</system-out></testcase>
    <testcase classname="tests.test_pay" name="test_charge" file="tests/test_pay.py" line="7">
      <failure message="1 &lt; 0"><![CDATA[pay/gateway.py:20: 超时]]>&#27;[0m</failure>
    </testcase>
    <testcase name="test_skipped"><skipped/></testcase>
    <testcase name="test_setup"><error message="no database"/></testcase>
  </testsuite>
</testsuites>
"""
JUNIT_FAILURES = {
    "tests.test_pay.test_charge: 1 < 0 (tests/test_pay.py:7)": ["tests/test_pay.py:7", "pay/gateway.py:20"],
    "test_setup: no database": [],
}


@pytest.mark.parametrize("report", [JUNIT, JUNIT.replace("\n", ""), "\ufeff\n" + JUNIT.replace("\n", "\r\n")])
def test_junit_failures(read, report):
    assert failures(read(report)) == JUNIT_FAILURES


def test_a_junit_failure_stands_on_the_line_of_its_test_case(read):
    assert [region.line for region in extract("log", read(JUNIT.encode("gbk"), "gbk")).regions[1:]] == [5, 9]


def test_a_report_that_was_cut_off_gives_its_start_and_a_problem(read):
    facts = extract("log", read(JUNIT.partition("<skipped")[0]))
    assert [region.line for region in facts.regions[1:]] == [5]
    assert facts.problems == ("line 8: no element found; the rest was not read",)


def test_entities_of_a_report_are_not_expanded(read):
    text = read('<!DOCTYPE t [<!ENTITY a "boom">]><testsuite><testcase><failure>&a;</failure></testcase></testsuite>')
    assert failures(text) == {}
