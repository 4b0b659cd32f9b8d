"""Rewrites the student's functions so that they tell a notebook what they do, and do no more."""

import ast
import builtins
from typing import Any

NOTEBOOK = "_searchlab_notebook"  # a built-in name while the code runs
CALL = "_searchlab_call"  # a variable of each function, which numbers its calls
KEEPS_ORDER = {"list", "tuple", "enumerate", "zip", "iter", "map", "filter", "join", "extend"}


def with_notes(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        for child in ast.iter_child_nodes(node):
            vars(child)["parent"] = node
        if isinstance(node, ast.expr) and len(list(ast.iter_child_nodes(node))) < 4:
            vars(node)["text"] = ast.unparse(node)
    _Outside().visit(tree)
    return ast.fix_missing_locations(tree)


class _Outside(ast.NodeTransformer):
    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        return _Inside(function).rewritten(function)

    def visit_Lambda(self, function: ast.Lambda) -> ast.AST:
        """A sheet shows it with the whole statement that it is in, which may be a table of them."""
        statement: ast.AST = function
        while not isinstance(statement, ast.stmt):
            statement = vars(statement)["parent"]
        begin = _note("called_lambda", statement.lineno)
        function.body = ast.BoolOp(ast.And(), [begin, _Inside(function).visit(function.body)])
        return function


class _Inside(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef | ast.Lambda) -> None:
        nodes = list(ast.walk(function))
        shared = [node.names for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        given = {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.own = (stored | given).difference(*shared)

    def rewritten(self, function: ast.FunctionDef) -> ast.FunctionDef:
        arguments = function.args
        names = [
            one.arg for one in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
        ]
        names += [one.arg for one in (arguments.vararg, arguments.kwarg) if one]
        values = ast.Dict(list(map(ast.Constant, names)), [ast.Name(n, ast.Load()) for n in names])
        begin = ast.Assign([ast.Name(CALL, ast.Store())], _note("called", function.lineno, values))
        has_docstring = ast.get_docstring(function) is not None
        docstring, body = function.body[:has_docstring], function.body[has_docstring:]
        function.body = [*docstring, begin, *self._statements(body)]
        return function

    def visit_FunctionDef(self, function: ast.FunctionDef) -> ast.AST:
        return _Inside(function).rewritten(function)

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        return _Outside().visit(node)

    def visit_match_case(self, case: ast.match_case) -> ast.AST:
        case.body = self._statements(case.body)
        return case

    def generic_visit(self, node: ast.AST) -> ast.AST:
        blocks = {}
        for name, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                blocks[name] = self._statements(value)
                setattr(node, name, [])
        super().generic_visit(node)
        for name, block in blocks.items():
            setattr(node, name, block)
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = _note("looped_over", node.iter)
        if isinstance(node, ast.comprehension):
            node.ifs.insert(0, _note("stepped", 0))
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        value = self.visit(node.value) if node.value else ast.Constant(None)
        node.value = _note("returned", ast.Name(CALL, ast.Load()), value)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if not isinstance(node.ctx, ast.Load) or node.id in ("super", "__class__"):
            return node
        return _note("read", "" if node.id in self.own else node.id, _is_passed_on(node), node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        text, is_passed_on = _text(node), _is_passed_on(node)
        node.value = self.visit(node.value)
        if not isinstance(node.ctx, ast.Load):
            return node
        node.value = _note("owner", node.value)
        return _note("read_attribute", text, is_passed_on, node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        text = _text(node.value)
        is_lookup = isinstance(node.ctx, ast.Load) and not isinstance(node.slice, ast.Slice)
        self.generic_visit(node)
        is_plain_key = not isinstance(node.slice, ast.Tuple | ast.Starred)
        return (
            _note("looked_up", text, node.value, node.slice) if is_lookup and is_plain_key else node
        )

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        text = _text(node.comparators[0])
        self.generic_visit(node)
        match node.ops:
            case [ast.In() | ast.NotIn() as operator]:
                is_in = _note("looked_for", text, node.left, node.comparators[0])
                return is_in if isinstance(operator, ast.In) else ast.UnaryOp(ast.Not(), is_in)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(table, "get"), [_] | [_, _], []):
                return _note("got", _text(table), self.visit(table), *map(self.visit, node.args))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in KEEPS_ORDER:
                self.generic_visit(node)
                node.args = [
                    one if isinstance(one, ast.Starred) else _note("looped_over", one)
                    for one in node.args
                ]
                return node
        return self.generic_visit(node)

    def _statements(self, body: list[ast.stmt]) -> list[ast.stmt]:
        rewritten: list[ast.stmt] = []
        for statement in body:
            changed = [name for name in _changed_by(statement) if name in self.own]
            if not isinstance(statement, ast.Global | ast.Nonlocal):
                rewritten.append(ast.Expr(_note("stepped", statement.lineno)))
            rewritten.append(self.visit(statement))
            for name in changed:
                call, value = (ast.Name(one, ast.Load()) for one in (CALL, name))
                rewritten.append(ast.Expr(_note("changed", call, statement.lineno, name, value)))
        return rewritten


def _changed_by(statement: ast.stmt) -> list[str]:
    """The variables that a simple statement gives a value to, or adds to."""
    match statement:
        case (
            ast.Assign(targets=[target])
            | ast.AugAssign(target)
            | ast.AnnAssign(target, value=ast.expr())
        ):
            while isinstance(target, ast.Subscript):
                target = target.value
            parts = target.elts if isinstance(target, ast.Tuple) else [target]
            return [part.id for part in parts if isinstance(part, ast.Name)]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "add" | "extend"))):
            return [name]
    return []


def _is_passed_on(node: ast.expr) -> bool:
    """Whether a large table here would only be handed on or looked in, not worked through."""
    match vars(node).get("parent"):
        case ast.Subscript() | ast.Assign() | ast.AnnAssign() | ast.keyword() | ast.Return():
            return True
        case ast.Compare(ops=[ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()]):
            return True
        case ast.Attribute(attr="get" | "add" | "append"):
            return True
        case ast.Call(ast.Name(name)):
            return name not in vars(builtins)
    return False


def _text(node: ast.expr) -> str:
    return str(vars(node).get("text", "a table"))


def _note(what: str, *arguments: Any) -> ast.Call:
    nodes = [one if isinstance(one, ast.AST) else ast.Constant(one) for one in arguments]
    method = ast.Attribute(ast.Name(NOTEBOOK, ast.Load()), what, ast.Load())
    return ast.Call(method, nodes, [])  # type: ignore[arg-type]
