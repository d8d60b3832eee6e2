"""How near two paths are."""


def shared_folders(one: str, other: str) -> int:
    """How many leading folders they have in common."""
    count = 0
    for own, theirs in zip(one.split("/")[:-1], other.split("/")[:-1], strict=False):
        if own != theirs:
            break
        count += 1
    return count
