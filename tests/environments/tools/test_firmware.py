import pytest

from tests.environments.tools.comparing import assert_agrees, run_python, seeded, some

pytestmark = pytest.mark.external
KCONFIGLIB = """
import glob, json, os, kconfiglib
found = []
for board in sorted(glob.glob("*/boards/*.conf")):
    os.environ["srctree"] = folder = board.partition("/")[0]
    tree = kconfiglib.Kconfig("Kconfig", warn=False)
    tree.load_config(folder + "/prj.conf")
    tree.load_config(board, replace=False)
    for symbol in tree.unique_defined_syms:
        found.append(["CONFIG_" + symbol.name, os.path.basename(board)[:-5], symbol.str_value or None])
print(json.dumps(found))
"""
PLATFORMIO = """
import glob, json, os, shlex
from platformio.project.config import ProjectConfig
found, root = [], os.getcwd()
for path in sorted(glob.glob(root + "/*/platformio.ini")):
    os.chdir(os.path.dirname(path))
    config = ProjectConfig(path)
    for name in config.envs():
        words = shlex.split(" ".join(config.get("env:" + name, "build_flags", [])).replace("-D ", "-D"))
        macros = dict((word[2:] + "=1" * ("=" not in word)).split("=", 1) for word in words if word[:2] == "-D")
        found.append([name, macros, config.get("env:" + name, "custom_rate", None)])
print(json.dumps(found))
"""


class Menu:
    """Options that depend only on earlier ones, and select only those that depend on none."""

    def __init__(self, prefix, random):
        self.prefix, self.random = prefix, random
        self.types = {}
        self.free = []

    def named(self, type):
        self.types[name := f"{self.prefix}_{len(self.types)}"] = type
        return name

    def condition(self):
        random = self.random
        names = [name for name in self.types if name not in self.free]

        def term():
            name = random.choice(names)
            forms = {"bool": ["{}", "{}", "!{}", "{} = y"], "string": ['{} = "b"', '{} != "a"']}
            return random.choice(forms.get(self.types[name], ["{} > 20", "{} != 30", "{} <= 40"])).format(name)

        return random.choice(["{}", "{}", "{} && {}", "{} || {}", "!({} && {}) || {}"]).format(term(), term(), term())

    def value(self, type):
        number = self.random.randint(1, 6) * 10
        return {"bool": self.random.choice("yyn"), "int": number, "hex": hex(number)}.get(
            type, f'"{"ab"[number > 30]}"'
        )

    def maybe(self, form, chance):
        return form.format(self.condition()) if self.random.random() < chance else ""

    def option(self):
        random = self.random
        type = random.choice(["bool", "bool", "bool", "int", "int", "hex", "string"])
        prompt = f' "Prompt"{self.maybe(" if {}", 0.2)}' if random.random() < 0.85 else ""
        lines = [type + prompt, self.maybe("depends on {}", 0.3)]
        lines += [f"default {self.value(type)} if {self.condition()}" for _ in range(random.randint(0, 2))]
        lines += some(random, [f"default {self.value(type)}"], type != "bool")
        if type == "bool":
            lines += [
                f"{random.choice(['select', 'imply'])} {each}{self.maybe(' if {}', 0.3)}"
                for each in some(random, self.free)[:1]
            ]
        if type == "int" and random.random() < 0.4:
            lines.append(f"range 20 50{self.maybe(' if {}', 0.3)}")
        lines += some(random, ["help\n\t  Some words.\n\n\t  default y"])
        return f"config {self.named(type)}\n" + "".join(f"\t{line}\n" for line in lines if line)

    def choice(self):
        head = f'choice\n\tprompt "Choice"\n{self.maybe("depends on {}", 0.3)}\n' + "\toptional\n" * (
            self.random.random() < 0.2
        )
        needs, condition = [self.maybe("depends on {}", 0.3) for _ in range(3)], self.maybe(" if {}", 0.5)
        names = [self.named("bool") for _ in needs]
        members = "".join(
            f'config {name}\n\tbool "Member"\n\t{need}\n{self.below(name)}'
            for name, need in zip(names, needs, strict=True)
        )
        return f"{head}\tdefault {self.random.choice(names)}{condition}\n{members}endchoice\n"

    def below(self, member):
        """An option that needs a member, in either way to say so."""
        if self.random.random() < 0.6:
            return ""
        option = f'config {self.named("bool")}\n\tbool "Below"\n\tdefault {self.value("bool")}\n'
        return self.random.choice([f"{option}\tdepends on {member}\n", f"if {member}\n{option}endif\n"])

    def block(self):
        condition = self.condition()
        opening, closing = self.random.choice(
            [("", ""), (f"if {condition}\n", "endif\n")]
            + [(f'menu "Menu"\n\t{each} {condition}\n', "endmenu\n") for each in ("depends on", "visible if")]
        )
        return opening + "".join(self.random.choice([self.option] * 5 + [self.choice])() for _ in range(3)) + closing

    def fragment(self):
        chosen = self.random.sample(list(self.types), len(self.types) // 3)
        lines = [f"CONFIG_{name}={self.value(self.types[name])}" for name in chosen]
        return "".join(f"# {line[:-2]} is not set\n" if line.endswith("1=n") else f"{line}\n" for line in lines)


def test_kconfiglib(project):
    for name, random in seeded(10):
        menu = Menu(name.upper(), random)
        first = [menu.named("bool") for _ in range(6)]
        menu.free = first[:3]
        text = "".join(f'config {each}\n\tbool "First"\n\tdefault {menu.value("bool")}\n' for each in first)
        text += "".join(menu.block() for _ in range(4)) + f'if {menu.condition()}\nrsource "more/Kconfig"\nendif\n'
        project.write_file(f"{name}/Kconfig", text)
        project.write_file(f"{name}/more/Kconfig", menu.block())
        for path in ("prj", *(f"boards/{name}{letter}" for letter in "abc")):
            project.write_file(f"{name}/{path}.conf", menu.fragment())
    assert_agrees(project, {(name, board): value for name, board, value in run_python(KCONFIGLIB, project.root)})


def test_platformio_project_config(project):
    for name, random in seeded(10):
        sections, with_flags, texts = [], [], []
        for section in ("env", "one", "two", "three", *(f"env:{name}{letter}" for letter in "abcd")):
            text = f"[{section}]\n"
            if sections[1:] and random.random() < 0.7:
                text += f"extends = {', '.join(some(random, sections[1:], 1)[:2])}\n"
            if random.random() < 0.4:
                text += f"custom_rate = {random.randint(1, 99)} ; a remark\n"
            if section == "env" or random.random() < 0.6:
                forms = ["-D{}={}", "-D {}={}", "-D{}", "'-D{}={}'", "-D{}=${{numbers.n}}", "-Wall"]
                flags = [
                    random.choice(forms).format(f"{name.upper()}_{n}", random.randint(2, 99))
                    for n in some(random, range(6), 1)
                ]
                flags += [f"${{{each}.build_flags}}" for each in some(random, with_flags)[:2]]
                random.shuffle(flags)
                separator = random.choice([" ", "\n    ", "\n; -DNOT\n\t", " ; why\n  "])
                text += f"build_flags = {separator.join(flags)}\n"
                with_flags.append(section)
            sections.append(section)
            texts.append(text)
        head = "[platformio]\nextra_configs = more/*.ini\n[numbers]\nn = 1\n"
        project.write_file(f"{name}/platformio.ini", head + "\n".join(texts[:-1]))
        project.write_file(f"{name}/more/last.ini", f"[numbers]\nn = {random.randint(100, 999)}\n{texts[-1]}")
    truths = {}
    for environment, macros, rate in run_python(PLATFORMIO, project.root):
        names = [f"{environment[:-1].upper()}_{number}" for number in range(6)]
        truths |= {(each, environment): macros.get(each) for each in names} | {("custom_rate", environment): rate}
    assert_agrees(project, truths)
