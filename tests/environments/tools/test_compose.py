import json

import pytest

from tests.environments.tools.comparing import assert_agrees, run, seeded, some, tool

pytestmark = pytest.mark.external
PLACEHOLDERS = [
    *"${SET} $SET ${SET:-3} ${EMPTY:-4} ${EMPTY-5} ${ABSENT-6} ${ABSENT:-${SET}} ${SET:+alt} ${EMPTY:+alt}x".split(),
    *"a${SET}b$${SET} ${DERIVED} ${SET:?needed} ${ABSENT:-} plain".split(),
]
IN_YAML = [*PLACEHOLDERS, *"12 1.50 010 0x1F 1000000 2.5e6 true True yes off '07' \"x\\ty\" 1_000".split()]
IN_DOTENV = [*PLACEHOLDERS, "12 # a remark", "a#b", '"two words"', "'${SET}'", '"${SET}\\n" # x', "", " padded "]


def dotenv(random, names):
    forms = ["{}={}", "export {}={}", "{} = {}"]
    return "".join(random.choice(forms).format(name, random.choice(IN_DOTENV)) + "\n" for name in some(random, names))


def service(project, folder, random, names, label):
    project.write_file(f"{folder}/{label}.env", dotenv(random, names))
    files = some(random, [f"{label}.env", "shared.env", "{path: absent.env, required: false}"], 1)
    tags = [random.choice(["", "", "", " !override"]) if label not in ("base", "parent") else "" for _ in range(2)]
    chosen = some(random, names[:8], 1)
    if random.random() < 0.5:
        entries = [f"      {name}: {random.choice(IN_YAML)}" for name in chosen]
    else:
        entries = [f"      - {name}={random.choice([*PLACEHOLDERS, '010', 'a=b'])}" for name in chosen]
    return f"    env_file:{tags[0]} [{', '.join(files)}]\n    environment:{tags[1]}\n" + "\n".join(entries) + "\n"


def test_docker_compose_config(project):
    truths = {}
    for name, random in seeded(8):
        names = [f"{name.upper()}_{number}" for number in range(12)]
        project.write_file(f"{name}/.env", f"SET={random.randint(1, 99)}\nEMPTY=\nDERIVED=${{SET}}0\n{names[-1]}=no\n")
        project.write_file(f"{name}/shared.env", dotenv(random, names))
        project.write_file(f"{name}/parent.yml", "services:\n  p:\n" + service(project, name, random, names, "parent"))
        extends = "    extends: {file: parent.yml, service: p}\n" * random.randint(0, 1)
        base = f"services:\n  app:\n    image: app\n{extends}" + service(project, name, random, names, "base")
        project.write_file(f"{name}/compose.yaml", base)
        for environment in ("override", f"{name}a", f"{name}b"):
            text = "services:\n  app:\n" + service(project, name, random, names, environment)
            project.write_file(f"{name}/compose.{environment}.yaml", text)
            files = [] if environment == "override" else ["-f", "compose.yaml", "-f", f"compose.{environment}.yaml"]
            printed = run([tool("docker-compose"), *files, "config", "--format", "json"], project.root / name)
            real = json.loads(printed.replace("$$", "$"))["services"]["app"]["environment"]
            truths |= {(each, environment if files else "default"): real.get(each) for each in names}
    assert_agrees(project, truths)
