import argparse

from ctx_lsp.cli.opening import queried_workspace
from ctx_lsp.cli.options import add_format, add_revision, add_root, joined_words
from ctx_lsp.cli.output import print_document, print_json, print_message
from ctx_lsp.model.errors import UserError
from ctx_lsp.wire.environment_shapes import ValuesJson

EXAMPLES = {
    "ctx-lsp setting uart.timeout": "its value in each environment, with the line that wins",
    "ctx-lsp setting uart.timeout --value": "only the value, for a script; add --env prod where they differ",
}
UNKNOWN = 1


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a key, a variable, a Kconfig symbol or a macro")
    parser.add_argument("--env", metavar="NAME", help="only this environment, profile or board")
    parser.add_argument("--target", metavar="NAME", help="only this service, container or application folder")
    parser.add_argument("--value", action="store_true", help="print only the value; exit with 1 if it is unknown")
    add_revision(parser)
    add_format(parser)
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.value and arguments.format == "json":
        raise UserError("--value and --format json each say what to print; give one of them")
    with queried_workspace(arguments) as workspace:
        environment = None if arguments.env is None else joined_words([arguments.env])
        answer = workspace.values(joined_words([arguments.name]), environment=environment)
    if arguments.target is not None:
        targets = dict.fromkeys(each["target"] for each in answer["values"])
        if (target := arguments.target.rstrip("/")) not in targets:
            raise UserError(f"{target} doesn't have {answer['name']}; these do: {', '.join(targets) or 'none'}")
        answer["values"] = [each for each in answer["values"] if each["target"] == target]
    if arguments.value:
        return _print_value(answer, environment)
    if arguments.format == "json":
        print_json(answer)
    else:
        from ctx_lsp.cli.views.environments import values_lines
        from ctx_lsp.cli.views.terminal import print_lines

        print_lines(values_lines(answer, environment))
    return 0


def _print_value(answer: ValuesJson, environment: str | None) -> int:
    name, values = answer["name"], answer["values"]
    if unknown := next((each for each in values if each["state"] == "unknown"), None):
        place = f"{unknown['source']['path']}:{unknown['source']['line']}"
        print_message(f"{name} is unknown in {unknown['environment']}: {unknown['reason']} ({place})")
    elif len({each["value"] for each in values}) > 1:
        targets = ", ".join(each["target"] for each in values)
        advice = f"targets; choose one of {targets} with --target" if environment else "environments; give --env"
        print_message(f"{name} differs between {advice}")
    elif not values or values[0]["value"] is None:
        print_message(f"{name} is not set in {environment or 'any environment'}")
    else:
        print_document(values[0]["value"])
        return 0
    return UNKNOWN
