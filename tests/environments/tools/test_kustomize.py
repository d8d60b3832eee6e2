import pytest
import yaml

from tests.environments.tools.comparing import assert_agrees, run, seeded, some, tool, variables_in

pytestmark = pytest.mark.external
VALUES = ["7", "word", '"quoted"', "'single'", "a=b", "two words", "x # y", ""]


def deployment(env, **container):
    pod = {"spec": {"containers": [{"name": "main", "env": env, **container}]}}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "app"}, "spec": {"template": pod}}


def write_layer(project, folder, random, names, own):
    """`own` is what the kustomization holds beside its changes."""

    def entries(chosen):
        return [{"name": name, "value": f"v{random.randint(1, 999)}"} for name in chosen]

    def pairs(chosen):
        return [f"{name}={random.choice(VALUES)}" for name in chosen]

    shuffled = random.sample(names[1:], len(names) - 1)
    generator = {"name": "shared", "literals": pairs([names[0], *shuffled[:2]]), "envs": ["more.env"]}
    project.write_file(f"{folder}/more.env", "# More\n" + "\n".join(pairs(shuffled[2:4])) + "\n")
    if "app.yaml" in own.get("resources", ()):
        reference = {"name": names[-1], "valueFrom": {"configMapKeyRef": {"name": "shared", "key": names[0]}}}
        env = [*entries(names[3:7]), reference]
        project.write_file(
            f"{folder}/app.yaml", yaml.dump(deployment(env, envFrom=[{"configMapRef": {"name": "shared"}}]))
        )
    else:
        generator["behavior"] = random.choice(["merge", "merge", "replace"])
        removed = [{"name": name, "$patch": "delete"} for name in some(random, names[3:4])]
        patch = yaml.dump(deployment(entries(some(random, names[4:9], 1)) + removed))
        project.write_file(f"{folder}/patch.yaml", patch)
        path = "/spec/template/spec/containers/0/env"
        operations = [
            {"op": "add", "path": f"{path}/-", "value": {"name": f"{names[0]}_{folder[-1].upper()}", "value": "added"}},
            {"op": "replace", "path": f"{path}/{random.randint(0, 1)}/value", "value": "replaced"},
        ]
        target = {"kind": "Deployment", "name": random.choice(["app", "a.*"])}
        listed = [random.choice([{"path": "patch.yaml"}, {"patch": patch}, {"patch": patch, "target": target}])]
        listed += some(random, [{"target": target, "patch": yaml.dump(some(random, operations, 1))}])
        own |= random.choice([{"patches": listed}, {"patches": listed}, {"patchesStrategicMerge": ["patch.yaml"]}])
    if "kind" not in own and random.random() < 0.5:
        own["namePrefix"] = f"{folder[-1]}-"
    project.write_file(f"{folder}/kustomization.yaml", yaml.dump(own | {"configMapGenerator": [generator]}))


def test_kustomize_build(project):
    truths = {}
    for name, random in seeded(6):
        names = [f"{name.upper()}_{number}" for number in range(10)]
        write_layer(project, f"{name}/base", random, names, {"resources": ["app.yaml"]})
        component = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
        write_layer(project, f"{name}/part", random, names, component)
        for letter, below in (("a", "../../base"), ("b", "../../base"), ("c", f"../{name}a")):
            own = {"resources": [below], "components": some(random, ["../../part"] * (letter == "b"))}
            write_layer(project, folder := f"{name}/overlays/{name}{letter}", random, names, own)
            real = variables_in(list(yaml.safe_load_all(run([tool("kustomize"), "build", folder], project.root))))
            truths |= {(each, name + letter): real.get(each) for each in {*names, *real}}
    assert_agrees(project, truths)
