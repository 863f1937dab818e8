"""The statement that made a global, for a value that cannot be pickled, such as torch.compile's."""

import ast
import contextlib
import inspect
import linecache
from collections.abc import Iterator

from gpuexp.program import notebook


def run_before(statements: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    for statement in statements:
        if (statement.end_lineno or 0) < line:
            yield statement
        elif isinstance(statement, ast.If | ast.With) and statement.lineno < line:
            yield from run_before(statement.body, line)


def statements_so_far() -> list[ast.stmt]:
    """Those of the notebook's earlier cells, and of this cell or script up to the present line."""
    shell = notebook()
    texts = shell.history_manager.input_hist_parsed[:-1] if shell else []
    statements = []
    for text in texts:
        with contextlib.suppress(SyntaxError):
            statements += ast.parse(text).body
    frame = inspect.currentframe()
    while frame and (frame.f_code.co_name, frame.f_globals.get("__name__")) != (
        "<module>",
        "__main__",
    ):
        frame = frame.f_back
    if frame:
        with contextlib.suppress(SyntaxError):
            tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
            statements += run_before(tree.body, frame.f_lineno)
    return statements


def names_bound(node: ast.AST) -> set[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        return {node.id}
    return set().union(*map(names_bound, ast.iter_child_nodes(node)))


def assignment_of(name: str) -> str | None:
    """`name = f(...)`, if nothing that it uses has been given another value since."""
    statements = statements_so_far()
    rebound: set[str] = set()
    while statements and name not in names_bound(statements[-1]):
        rebound |= names_bound(statements.pop())
    last = statements.pop() if statements else None
    if (
        not isinstance(last, ast.Assign)
        or not isinstance(last.value, ast.Call)
        or names_bound(last) != {name}
    ):
        return None
    used = {node.id for node in ast.walk(last.value) if isinstance(node, ast.Name)}
    if used & rebound:
        return None
    if name not in used:
        return ast.unparse(last)
    wrapped = statements[-1] if statements else None  # as in f = torch.compile(f)
    is_def = isinstance(wrapped, ast.FunctionDef) and wrapped.name == name
    return f"{ast.unparse(wrapped)}\n\n\n{ast.unparse(last)}" if wrapped and is_def else None
