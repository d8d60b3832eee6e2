def visit(page, view):
    """Goes to `#view?parameters`. In Firefox, `goto` may wait for a load that a change of view never brings."""
    page.evaluate("(view) => location.assign(view)", view)
