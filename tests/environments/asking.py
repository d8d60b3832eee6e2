"""`NAME @ ENVIRONMENT = VALUE` asks the resolver. `?FILE` is a value that is unknown by that file, and `-` is none."""

import textwrap

from ctx_lsp.analysis.environments.queries import values_named
from ctx_lsp.store.remembered import remembered


def outcomes(snapshot, name, environment):
    """By target. Asking for all environments at once must give the same."""
    found, everywhere = values_named(snapshot, name, environment), _everywhere(snapshot, name)
    own = found.in_force if found else ()
    assert set(own) <= set(everywhere.in_force if everywhere else ())
    return {each.target: shown(each.winner) for each in own}


@remembered
def _everywhere(snapshot, name):
    return values_named(snapshot, name)


def shown(source):
    return f"?{source.path.rpartition('/')[2]}" if source.doubt else "-" if source.value is None else source.value


def check(project, files, expected):
    snapshot = project.write(files).snapshot()
    wanted = textwrap.dedent(expected).strip().split("\n")
    got = []
    for line in wanted:
        question = line.partition(" = ")[0]
        values = dict.fromkeys(outcomes(snapshot, *question.split(" @ ")).values())
        got.append(f"{question} = {' | '.join(values) or '-'}")
    assert got == wanted, [each for each in got if each not in wanted]
    return snapshot
