"""Each case is a workspace and all of its `depends_on` and `tests` links, which the SQL view must also give."""

import re

import pytest

from ctx_lsp.analysis.graph.walk import neighbourhood
from tests.graph.graph_support import all_links, links_of, sql_links

CASES = {
    "python": (
        """
        //- requirements.txt
        PyYAML>=6
        python-dotenv
        redis
        //- src/shop/__init__.py
        //- src/shop/json.py
        //- src/shop/redis.py
        import json, redis
        //- src/shop/db/__init__.py
        from .. import redis
        //- src/shop/db/pool.py
        //- src/shop/app.py
        import yaml
        from dotenv import load_dotenv
        from shop.db import pool
        from .json import Encoder
        //- tools/yaml.py
        //- tests/test_app.py
        import shop.db
        """,
        """
        src/shop/redis.py -> requirements.txt#redis
        src/shop/db/__init__.py -> src/shop/redis.py
        src/shop/app.py -> requirements.txt#PyYAML
        src/shop/app.py -> requirements.txt#python-dotenv
        src/shop/app.py -> src/shop/db/pool.py
        src/shop/app.py -> src/shop/json.py
        tests/test_app.py -> src/shop/db/__init__.py
        tests/test_app.py -> src/shop/app.py
        """,
    ),
    "c and c++": (
        """
        //- a/include/hal/uart.h
        //- b/include/hal/uart.h
        //- a/compat/string.h
        //- a/common.h
        //- a/src/board.h
        //- a/src/uart.c
        #include <string.h>
        #include <hal/uart.h>
        #include "board.h"
        #include "../common.h"
        //- b/main.cpp
        #include "hal/uart.h"
        //- a/test/uart_test.cc
        """,
        """
        a/src/uart.c -> a/include/hal/uart.h
        a/src/uart.c -> a/src/board.h
        a/src/uart.c -> a/common.h
        b/main.cpp -> b/include/hal/uart.h
        a/test/uart_test.cc -> a/src/uart.c
        """,
    ),
    "java": (
        """
        //- pom.xml
        <project><dependencies>
        <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
        </dependencies></project>
        //- src/main/java/shop/Cart.java
        package shop;
        import java.util.List;
        import org.slf4j.Logger;
        import static shop.money.Tax.RATE;
        import shop.stock.*;
        class Cart { Shelf shelf; }
        //- src/main/java/shop/money/Tax.java
        //- src/main/java/shop/stock/Shelf.java
        package shop.stock;
        public class Shelf {}
        //- src/test/java/shop/CartTest.java
        """,
        """
        src/main/java/shop/Cart.java -> pom.xml#slf4j-api
        src/main/java/shop/Cart.java -> src/main/java/shop/money/Tax.java
        src/main/java/shop/Cart.java -> src/main/java/shop/stock/Shelf.java
        src/test/java/shop/CartTest.java -> src/main/java/shop/Cart.java
        """,
    ),
    "go": (
        """
        //- svc/go.mod
        module example.org/team/svc
        require github.com/pkg/errors v0.9.1
        //- svc/main.go
        package main
        import (
            "net/http"
            "example.org/team/svc/store"
            "github.com/pkg/errors"
        )
        var db = store.Open()
        //- svc/store/open.go
        package store
        func Open() int { return 0 }
        //- svc/store/open_test.go
        //- svc/http/serve.go
        //- svc/errors/wrap.go
        """,
        """
        svc/main.go -> svc/store/open.go
        svc/main.go -> svc/go.mod#errors
        svc/store/open_test.go -> svc/store/open.go
        """,
    ),
    "javascript and typescript": (
        """
        //- package.json
        {"dependencies": {
          "@acme/ui": "1",
          "lodash": "4"}}
        //- src/app.tsx
        import fs from "node:fs";
        import { Button } from "@acme/ui/button";
        import { cart } from "./cart.js";
        import { tax } from "@/money";
        //- src/cart.ts
        export * from "../limits.json";
        //- limits.json
        {}
        //- src/money/index.js
        const get = require("lodash/get");
        //- src/cart.test.ts
        """,
        """
        src/app.tsx -> package.json#ui
        src/app.tsx -> src/cart.ts
        src/app.tsx -> src/money/index.js
        src/cart.ts -> limits.json
        src/money/index.js -> package.json#lodash
        src/cart.test.ts -> src/cart.ts
        """,
    ),
    "rust": (
        """
        //- Cargo.toml
        [dependencies]
        serde-json = "1"
        //- src/lib.rs
        mod net;
        //- src/limits.rs
        use std::fmt;
        use serde_json::Value;
        use frame_codec::crc::Crc;
        //- src/net/mod.rs
        use crate::{limits, Error};
        //- src/net/dial.rs
        use super::Socket;
        //- crates/frame-codec/src/crc.rs
        //- tests/smoke.rs
        use shop::net::dial::connect;
        """,
        """
        src/lib.rs -> src/net/mod.rs
        src/limits.rs -> Cargo.toml#serde-json
        src/limits.rs -> crates/frame-codec/src/crc.rs
        src/net/mod.rs -> src/limits.rs
        src/net/mod.rs -> src/lib.rs
        src/net/dial.rs -> src/net/mod.rs
        tests/smoke.rs -> src/net/dial.rs
        """,
    ),
    "c#": (
        """
        //- Shop/Shop.csproj
        <Project><ItemGroup>
        <PackageReference Include="Serilog" Version="3" />
        </ItemGroup></Project>
        //- Shop/Cart.cs
        using System.Linq;
        using Serilog.Events;
        using Shop.Money;
        namespace Shop { class Cart { Tax tax; } }
        //- Shop/Money/Tax.cs
        namespace Shop.Money;
        public class Tax {}
        //- Shop.Tests/CartTests.cs
        """,
        """
        Shop/Cart.cs -> Shop/Shop.csproj#Serilog
        Shop/Cart.cs -> Shop/Money/Tax.cs
        Shop.Tests/CartTests.cs -> Shop/Cart.cs
        """,
    ),
    "shell": (
        """
        //- bin/deploy.sh
        source "$(dirname "$0 ")/../lib/log.sh"
        . ./vars.sh
        . /etc/profile
        //- bin/vars.sh
        //- lib/log.sh
        //- etc/profile
        """.replace("$0 ", "$BASH_SOURCE"),
        """
        bin/deploy.sh -> lib/log.sh
        bin/deploy.sh -> bin/vars.sh
        """,
    ),
    "kotlin and scala": (
        """
        //- build.gradle.kts
        dependencies {
            implementation("org.acme:bolt:1.0")
        }
        //- src/Models.kt
        package yard.model
        class Kiln
        //- src/App.kt
        import yard.model.Kiln
        import org.acme.bolt.Nut
        //- src/Job.scala
        import yard.model.Kiln
        """,
        """
        src/App.kt -> src/Models.kt
        src/App.kt -> build.gradle.kts#bolt
        src/Job.scala -> src/Models.kt
        """,
    ),
    "ruby, php and lua": (
        """
        //- lib/yard/kiln.rb
        //- bin/run.rb
        require "yard/kiln"
        //- app/Kiln.php
        <?php
        namespace Yard;
        class Kiln {}
        //- routes.php
        <?php use Yard\\Kiln;
        //- lua/yard/kiln.lua
        //- main.lua
        local kiln = require("yard.kiln")
        """,
        """
        bin/run.rb -> lib/yard/kiln.rb
        routes.php -> app/Kiln.php
        main.lua -> lua/yard/kiln.lua
        """,
    ),
}


def by_package(links):
    """A dependency by the end of its name, since each manifest nests it in its own way."""
    return {re.sub(r"#.*[./:]", "#", link) for link in links}


@pytest.mark.parametrize("language", CASES)
def test_imports_and_tests_point_at_their_files(project, language):
    files, links = CASES[language]
    expected = {line.strip() for line in links.strip().split("\n")}
    snapshot = project.write(files).snapshot()
    assert by_package(all_links(snapshot, "depends_on", "tests")) == expected
    assert by_package(sql_links(snapshot, "depends_on", "tests")) == expected
    for link in expected:
        target = link.partition(" -> ")[2].partition("#")[0]
        incoming = {each.partition("#")[0] for each in links_of(neighbourhood(snapshot, f"mcp://local/{target}"))}
        assert link.partition("#")[0] in incoming


def test_only_the_used_files_of_a_package_are_linked(project):
    project.write("""
        //- main.go
        package main
        import "example.org/app/store"
        var db = store.Open()
        //- store/open.go
        package store
        func Open() int { return 0 }
        //- store/migrate.go
        package store
        func Migrate() {}
        """)
    assert all_links(project.snapshot()) == {"main.go -> store/open.go"}


def test_links_follow_unsaved_buffers(project):
    workspace = project.write("//- app.py\nimport old\n//- old.py\n//- README.md\n# App\n").workspace()
    workspace.set_buffer("app.py", "import fresh\n")
    workspace.set_buffer("fresh.py", "def load_all(): pass\n")
    workspace.set_buffer("README.md", "Call `load_all`.\n")
    with workspace.snapshot() as snapshot:
        expected = {"app.py -> fresh.py", "README.md -> fresh.py"}
        assert links_of(neighbourhood(snapshot, "mcp://local/fresh.py")) == expected
        assert links_of(neighbourhood(snapshot, "mcp://local/old.py")) == set()


def test_a_component_does_not_link_into_another_by_name(project):
    project.write("""
        //- a/pyproject.toml
        //- a/requirements/base-requirements.txt
        redis
        //- a/requirements/dev-requirements.txt
        redis
        //- a/cache.py
        import redis
        //- b/pyproject.toml
        //- b/store.py
        import redis
        //- b/tests/test_cache.py
        """)
    snapshot = project.snapshot()
    expected = {"a/cache.py -> a/requirements/base-requirements.txt#redis"}
    assert all_links(snapshot) == sql_links(snapshot, "depends_on", "tests") == expected
