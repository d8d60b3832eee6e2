import textwrap

import pytest

from ctx_lsp.extract.dispatch import extract


def outline(language, text):
    facts = extract(language, textwrap.dedent(text).lstrip("\n"))
    assert not facts.problems
    return [
        f"{region.kind} {region.qualified_name} {region.line}-{region.end_line}{' test' * bool(region.type)}"
        for region in facts.regions[1:]
    ]


CASES = {
    "python": (
        """
        #!/usr/bin/env python
        # Seconds.
        TIMEOUT = fallback = 3
        TIMEOUT = 4  # Not a comment on what follows.
        class Parity(Enum):
            EVEN = 1
        # A port.
        @dataclass
        class Port:
            name: str
            def __init__(self):
                self.name = ""
                self.is_open = False
                local = 1
            def close(self):
                self.closed = True
                def later(): ...
        """,
        "constant TIMEOUT 2-3, variable fallback 3-3, type Parity 5-6, enum_member Parity.EVEN 6-6, type Port 7-17,"
        " field Port.name 10-10, method Port.__init__ 11-14, field Port.is_open 13-13, method Port.close 15-17,"
        " function Port.close.later 17-17",
    ),
    "c": (
        """
        /* The wait,
           in ms. */
        #define WAIT 5
        #define MIN(a, b) a
        typedef struct port {
          int fd, *pins;
          void (*on_byte)(int);
        } port_t;
        enum { EVEN, ODD = 2 };
        static const int limit = 3;
        char *names[4];
        static int flush(void);
        LIB_EXTERN char *describe(int);
        void IRAM_ATTR on_tick(void) { int local; }
        static int flush(void) { for_each(item) { } return 0; }
        TEST_IMPL(flush_twice) { }
        static char *wiring() { return pick("rx=" TEXT(RX) ",tx=" TEXT(TX) ",en=" TEXT(EN)); }
        int after(void) { }
        """,
        "macro WAIT 1-3, macro MIN 4-4, type port_t 5-8, type port 5-8, field port.fd 6-6, field port.pins 6-6,"
        " field port.on_byte 7-7, enum_member EVEN 9-9, enum_member ODD 9-9, constant limit 10-10,"
        " variable names 11-11, function describe 13-13, function on_tick 14-14, function flush 15-15,"
        " function flush_twice 16-16, function wiring 17-17, function after 18-18",
    ),
    "cpp": (
        """
        namespace io::serial {
        // A ring.
        template <class T>
        class DLL_EXPORT Ring : public Base {
          ~Ring();
          T &front() const;
          bool operator==(int);
          static constexpr int size = 3;
        };
        T &Ring<T>::front() const { Lock guard(mutex); }
        using Bytes = Ring<char>;
        }
        REGISTER(Ring);
        TEST(Ring, Wraps) { }
        """,
        "module io.serial 1-12, type io.serial.Ring 2-9, method io.serial.Ring.~Ring 5-5,"
        " method io.serial.Ring.operator== 7-7, constant io.serial.Ring.size 8-8, method io.serial.Ring.front 10-10,"
        " type io.serial.Bytes 11-11, function Wraps 14-14",
    ),
    "java": (
        """
        /** A pool. */
        @Singleton
        class Pool {
          static final int MAX_SIZE = 1;
          Pool() { int local; }
          void take() {}
          void take(int count) {}
          enum State { IDLE }
          record Lease(int id) {}
        }
        """,
        "type Pool 1-10, constant Pool.MAX_SIZE 4-4, method Pool.Pool 5-5, method Pool.take 6-6,"
        " method Pool.take~2 7-7, type Pool.State 8-8, enum_member Pool.State.IDLE 8-8, type Pool.Lease 9-9,"
        " field Pool.Lease.id 9-9",
    ),
    "go": (
        """
        // Package pool lends things.
        package pool
        const (
            // Idle is the start.
            Idle = iota
        )
        var low, high = 1, limit
        type Pool[T any] struct {
            ID int
        }
        type Lender interface { Lend() }
        func (p *Pool[T]) Lend() { var local int; _ = []struct{ n int }{} }
        func New() {}
        """,
        "module pool 1-2, constant Idle 4-5, variable low 7-7, variable high 7-7, type Pool 8-10, field Pool.ID 9-9,"
        " type Lender 11-11, method Lender.Lend 11-11, method Pool.Lend 12-12, function New 13-13",
    ),
    "javascript": (
        """
        var http = require('http');
        const retries = 1;
        /** Mounts. */
        app.use = function use() { var local; };
        exports.parse = function () {};
        module.exports = function create() {};
        View.prototype.render = () => {};
        req.get =
        req.header = function () {};
        class Cart {
          total = 0;
          constructor() { this.items = []; }
        }
        describe('the cart', () => {
          it("adds", () => {});
        });
        """,
        "constant retries 2-2, method app.use 3-4, function parse 5-5, function create 6-6, method View.render 7-7,"
        " method req.get 8-9, method req.header 9-9, type Cart 10-13, field Cart.total 11-11,"
        " method Cart.constructor 12-12, field Cart.items 12-12, function the cart 14-16 test,"
        " function the cart.adds 15-15 test",
    ),
    "typescript": (
        """
        interface Options { port: number }
        enum Level { Low, High = 2 }
        @Component()
        export abstract class Panel {
          @Input() title = '';
          width = 1;
          constructor(private store: Store) {}
          abstract draw(size: { x: number }): void;
        }
        """,
        "type Options 1-1, field Options.port 1-1, type Level 2-2, enum_member Level.Low 2-2,"
        " enum_member Level.High 2-2, type Panel 3-9, field Panel.title 5-5, field Panel.width 6-6,"
        " method Panel.constructor 7-7, field Panel.store 7-7, method Panel.draw 8-8",
    ),
    "tsx": ("export const App = () => <main />;\n", "function App 1-1"),
    "rust": (
        """
        /// A ring.
        #[derive(Debug)]
        struct Ring<T> { head: u8 }
        impl<T> Drop for Ring<T> {
            fn drop(&mut self) {}
        }
        enum Parity { Even }
        macro_rules! retry { () => {} }
        #[cfg(test)]
        mod tests {
            fn helper() {}
        }
        #[tokio::test]
        async fn wraps() {}
        #[cfg(not(test))]
        const SIZE: u8 = 1;
        """,
        "type Ring 1-3, field Ring.head 3-3, method Ring.drop 5-5, type Parity 7-7, enum_member Parity.Even 7-7,"
        " macro retry 8-8, module tests 9-12 test, function tests.helper 11-11 test, function wraps 13-14 test,"
        " constant SIZE 15-16",
    ),
    "csharp": (
        """
        namespace Shop.Pay {
          /// <summary>Pays.</summary>
          class Till {
            const int Limit = 1;
            int Total { get; set; }
            void Open() { int local; }
          }
        }
        """,
        "module Shop.Pay 1-8, type Shop.Pay.Till 2-7, constant Shop.Pay.Till.Limit 4-4,"
        " field Shop.Pay.Till.Total 5-5, method Shop.Pay.Till.Open 6-6",
    ),
    "shell": (
        """
        #!/bin/sh
        export PORT=80
        LANG=C sort
        # Starts.
        start() { local pid=1; }
        """,
        "constant PORT 2-2, function start 4-5",
    ),
}


@pytest.mark.parametrize("language", CASES)
def test_definitions(language):
    text, expected = CASES[language]
    assert outline(language, text) == expected.split(", ")


def test_a_name_is_placed_by_code_points():
    (region,) = extract("c", "/* 串口😀 */ int Port_open(void);\n").regions[1:]
    assert (region.name, region.name_line, region.name_column) == ("Port_open", 1, 15)


def test_characters_survive_the_parser_reading_in_pieces():
    names = [f"超时{number}" for number in range(6000)]
    facts = extract("python", "".join(f"{name} = 0\n" for name in names))
    assert [region.name for region in facts.regions[1:]] == names
