"""How every front end says that a list was cut."""


def more_files(count: int, is_exact: bool) -> str:
    sentence = "1 more file names this" if count == 1 else f"{count} more files name this"
    return sentence if is_exact else f"Up to {sentence}"
