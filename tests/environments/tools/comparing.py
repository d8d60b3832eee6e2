"""Sets the resolver against a real tool on generated projects."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

from tests.environments.asking import outcomes

ROUNDS = int(os.environ.get("CTX_LSP_TEST_ROUNDS", "1"))
"""More rounds try more projects."""


def seeded(count):
    return [(f"p{seed}", random.Random(seed)) for seed in range(count * ROUNDS)]


def some(random, values, least=0):
    return random.sample(list(values), random.randint(least, len(values)))


def tool(name):
    path = shutil.which(name)
    assert path, f"{name} is missing: run .ci/platforms, and put .tools/platforms/bin on PATH"
    return Path(path)


def run(command, folder):
    """Without the caller's variables, which would reach the values."""
    bare = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    done = subprocess.run(command, cwd=folder, env=bare, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


def run_python(script, folder):
    """With the Python that has kconfiglib and PlatformIO."""
    return json.loads(run([tool("pio").resolve().with_name("python"), "-c", script], folder))


def variables_in(manifests):
    """Those of the one container, as the cluster would join them."""
    maps = {each["metadata"]["name"]: each.get("data") or {} for each in manifests if each["kind"] == "ConfigMap"}
    found = {}
    for workload in (each for each in manifests if each["kind"] == "Deployment"):
        (container,) = workload["spec"]["template"]["spec"]["containers"]
        for source in container.get("envFrom") or ():
            data = maps[source["configMapRef"]["name"]]
            found |= {source.get("prefix", "") + key: value for key, value in data.items()}
        for entry in container.get("env") or ():
            reference = entry.get("valueFrom", {}).get("configMapKeyRef")
            found[entry["name"]] = maps[reference["name"]][reference["key"]] if reference else entry.get("value") or ""
    return found


def assert_agrees(project, truths):
    """`truths` has the real value, or None, for each name and environment. No value is wrong, and 90% are stated."""
    snapshot = project.snapshot()
    wrong, unknown = [], []
    for (name, environment), truth in truths.items():
        values = set(outcomes(snapshot, name, environment).values()) or {"-"}
        if any(value.startswith("?") for value in values):
            unknown.append((name, environment, truth, values))
        elif values != {"-" if truth is None else truth}:
            wrong.append((name, environment, truth, values))
    print(f"{len(truths)} answers, {len(wrong)} wrong, {len(unknown)} unknown", *wrong[:20], *unknown[:8], sep="\n")
    assert sum(truth is not None for truth in truths.values()) > 100
    assert not wrong
    assert len(unknown) <= len(truths) / 10
