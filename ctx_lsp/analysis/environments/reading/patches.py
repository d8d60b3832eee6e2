"""Kubernetes' two kinds of patch. Neither changes the tree that it is given."""

from ctx_lsp.analysis.environments.reading.trees import Tree, at, is_null, over, table, text_at

_MERGED_BY_NAME = ("containers", "initContainers", "env", "volumes")


class NotApplicable(Exception):
    pass


def merge_patched(tree: Tree, patch: Tree, key: str = "") -> Tree:
    if isinstance(patch, dict):
        merged = {} if text_at(patch, "$patch") == "replace" else dict(table(tree))
        for name, value in patch.items():
            if is_null(value) or text_at(value, "$patch") == "delete":
                merged.pop(name, None)
            elif name != "$patch":
                merged[name] = merge_patched(merged.get(name), value, name)
        return merged
    if not isinstance(patch, list) or key not in _MERGED_BY_NAME:
        return over(tree, patch)
    is_replaced = any(text_at(item, "$patch") == "replace" and len(item) == 1 for item in patch)
    old = {text_at(item, "name"): item for item in (tree if isinstance(tree, list) and not is_replaced else ())}
    new = {text_at(item, "name"): item for item in patch if at(item, "name")}
    # Kustomize puts the patch's items first.
    patched = [merge_patched(old.get(name), item) for name, item in new.items() if text_at(item, "$patch") != "delete"]
    return patched + [item for name, item in old.items() if name not in new]


def json_patched(tree: Tree, operations: list[Tree]) -> Tree:
    for operation in operations:
        verb = text_at(operation, "op")
        steps = [step.replace("~1", "/").replace("~0", "~") for step in text_at(operation, "path").split("/")[1:]]
        if verb not in ("add", "replace", "remove", "test") or not steps:
            raise NotApplicable(f"{verb or 'an operation without op'} is not followed")
        if verb != "test" and (steps[0] != "metadata" or steps[1:] == ["name"]):
            tree = _changed(tree, steps, verb, at(operation, "value"))
    return tree


def _changed(tree: Tree, steps: list[str], verb: str, value: Tree) -> Tree:
    step, *rest = steps
    if isinstance(tree, list) and (step == "-" or step.isdecimal()):
        index = len(tree) if step == "-" else int(step)
        if verb == "add" and not rest and index <= len(tree):
            return [*tree[:index], value, *tree[index:]]
        if index < len(tree):
            new = (
                [_changed(tree[index], rest, verb, value)] if rest else [over(tree[index], value)] * (verb != "remove")
            )
            return [*tree[:index], *new, *tree[index + 1 :]]
    elif isinstance(tree, dict) and rest and step in tree:
        return {**tree, step: _changed(tree[step], rest, verb, value)}
    elif isinstance(tree, dict) and not rest:
        others = {key: each for key, each in tree.items() if key != step}
        return others if verb == "remove" else {**tree, step: over(tree.get(step), value)}
    raise NotApplicable(f"there is no {step}")
