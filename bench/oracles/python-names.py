"""Prints, for each file, the files that its imports, attribute chains and patches lead to.

It reads {"roots": [...], "files": [...]} on standard input. Syntax comes from `ast`, and a module's own names from `symtable`.
"""

import ast
import json
import posixpath
import symtable
import sys
from functools import cache

request = json.load(sys.stdin)
FILES = set(request["files"])
DIRS = {file[:n] for file in FILES for n, mark in enumerate(file) if mark == "/"}
BY_STRING = {"patch", "dict", "multiple", "setattr", "delattr", "import_module", "__import__", "importorskip", "import_string"}
BY_ATTRIBUTE = {"object", "getattr", "setattr", "delattr"}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def file_at(path):
    return next((file for file in (f"{path}/__init__.py", f"{path}.py") if file in FILES), None)


@cache
def locate(directory, level, dotted):
    """The path of a module, without an extension."""
    if level:
        bases = [posixpath.join(directory, *[".."] * (level - 1))]
    else:
        while f"{directory}/__init__.py" in FILES:
            directory = posixpath.dirname(directory)
        bases = [] if dotted.split(".")[0] in sys.stdlib_module_names else [*request["roots"], directory]
    paths = [posixpath.normpath(posixpath.join(base, dotted.replace(".", "/"))) for base in bases]
    return next(filter(file_at, paths), None) or next((path for path in paths if path in DIRS), None)


def in_scope(node):
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef)):
            yield from in_scope(child)


def imports(file, scope):
    """Yields the bound name, what it stands for, and what is imported; the last two as (module, names)."""
    here = posixpath.dirname(file)
    for node in in_scope(scope):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else []:
            if isinstance(node, ast.Import):
                top, whole = alias.name.split(".")[0], (locate(here, 0, alias.name), ())
                yield alias.asname or top, whole if alias.asname else (locate(here, 0, top), ()), whole
            else:
                taken = locate(here, node.level, node.module or ""), () if alias.name == "*" else (alias.name,)
                yield alias.asname or alias.name, taken, taken


class Module:
    def __init__(self, file):
        with open(file, "rb") as source:
            text = source.read()
        self.tree = ast.parse(text)
        self.table = symtable.symtable(text, file, "exec")
        self.imports = list(imports(file, self.tree))
        self.own = {one.get_name() for one in self.table.get_symbols() if one.is_assigned()}
        lists = [
            node
            for node in in_scope(self.tree)
            if isinstance(node, (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)) and ast.unparse(node).startswith("__all__")
        ]
        self.listed = {node.value for one in lists for node in ast.walk(one) if isinstance(node, ast.Constant)}
        self.closed = lists and all(isinstance(one.value, (ast.List, ast.Tuple)) for one in lists)

    def origins(self, name, seen=()):
        named = [meaning for local, meaning, _ in self.imports if local == name]
        if named or name in self.own:
            return named
        stars = [path for local, (path, _), _ in self.imports if local == "*" and path not in seen]
        return [(path, (name,)) for path in stars if (other := load(file_at(path))) and other.offers(name, (*seen, path))]

    def offers(self, name, seen):
        is_public = not self.closed and not name.startswith("_")
        return name in self.listed or is_public and (name in self.own or self.origins(name, seen))


@cache
def load(file):
    try:
        return file and Module(file)
    except SyntaxError:
        return None


def follow(path, names, seen=()):
    if not path or (path, names) in seen:
        return
    file = file_at(path)
    inner = names and f"{path}/{names[0]}"
    if names and not file:
        # A namespace package has a part in any root.
        root = max((root for root in request["roots"] if path.startswith(f"{root}/")), key=len, default="")
        inner = locate("", 0, inner.removeprefix(f"{root}/").replace("/", ".")) or inner
    is_inner = names and (file_at(inner) or inner in DIRS)
    origins = load(file).origins(names[0]) if names and load(file) else []
    origins = [(at, first) for at, first in origins if not is_inner or "/".join([at or "", *first]) != inner]
    if is_inner:
        yield from follow(inner, names[1:], seen)
    if file and (origins or not is_inner):
        yield file
    for at, first in origins:
        yield from follow(at, first + names[1:], (*seen, (path, names)))


def chain(node):
    if isinstance(node, ast.Name):
        return (node.id,)
    return isinstance(node, ast.Attribute) and (head := chain(node.value)) and (*head, node.attr)


def targets(file, scope, hidden):
    """`hidden` has the names of the functions around, each with the imports that bind it."""
    own = list(imports(file, scope))
    if isinstance(scope, FUNCTIONS):
        bound = [arg.arg for arg in ast.walk(scope.args) if isinstance(arg, ast.arg)]
        bound += [node.id for node in in_scope(scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        hidden = hidden | dict.fromkeys(bound, [])
    hidden = hidden | {name: [meaning for local, meaning, _ in own if local == name] for name, _, _ in own}
    for _, _, imported in own:
        yield from follow(*imported)
    nodes = list(in_scope(scope))
    heads = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    for node in nodes:
        parts = node not in heads and chain(node)
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield from targets(file, node, hidden)
        elif isinstance(node, ast.Call) and node.args:
            callee = getattr(node.func, "attr", getattr(node.func, "id", ""))
            first, second = [arg.value if isinstance(arg, ast.Constant) else None for arg in [*node.args, None][:2]]
            if callee in BY_STRING and isinstance(first, str) and ("." in first or "import" in callee):
                top, *names = first.split(".")
                yield from follow(top and locate(posixpath.dirname(file), 0, top), tuple(names))
            elif callee in BY_ATTRIBUTE and isinstance(second, str) and chain(node.args[0]):
                parts = (*chain(node.args[0]), second)
        if parts:
            for path, names in hidden[parts[0]] if parts[0] in hidden else load(file).origins(parts[0]):
                yield from follow(path, names + parts[1:])


json.dump({file: sorted(set(targets(file, load(file).tree, {}))) for file in sorted(FILES) if load(file)}, sys.stdout)
