"""A workspace in which real editors complete and rename a key."""

FERRY = {
    "tool/job.py": 'import os\n\nFERRY_DOCK = os.getenv("FERRY_DOCK", "east")\noars = os.getenv("FERRY_OARS", "4")\n',
    "tool/.env": "\ufeffFERRY_DOCK=north\r\nOTHER=1\r\n",
    "tool/README.md": "| Variable | Meaning |\n|---|---|\n| `FERRY_DOCK` | 渡轮停靠的码头 |\n"
    "| `FERRY_OARS` | How many oars |\n",
}


def write_ferry(project):
    for path, text in FERRY.items():
        project.write_file(path, text)


def is_renamed(root):
    """Whether the closed files are saved with the new name, and are otherwise as they were."""
    closed = ("tool/.env", "tool/README.md")
    return all((root / path).read_bytes() == FERRY[path].replace("_DOCK", "_PIER").encode() for path in closed)
