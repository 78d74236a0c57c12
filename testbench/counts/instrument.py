"""Wraps a kernel's expressions in the counters of include/tally.h, by the rules of docs/intensity.md."""

import re

from testbench.counts.syntax import Node, bare, callee, children, descendants, instances, span, type_of
from testbench.harness import Failure

ARITHMETIC = {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}
UPDATES = {"++", "--", *(f"{operator}=" for operator in ARITHMETIC)}
COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
UNARY = {"-": "ARITHMETIC", "~": "ARITHMETIC", "*": "INDEXING"}
MATH = {"min", "max", "abs", "sqrt", "exp", "sin", "cos", "fabs", "fmax"}
COPIES = {"memcpy": "memmove", "memmove": "memmove", "memset": "memset"}
OPERATORS = {"UnaryOperator", "BinaryOperator", "CompoundAssignOperator"}
ALWAYS_CONSTANT = re.compile(r"\w+Literal(Expr)?|ConstantExpr|SubstNonType\w+|UnaryExprOrTypeTraitExpr|SizeOfPackExpr")
CONSTANT_IF_ITS_PARTS_ARE = re.compile(
    r"(Unary|Binary|Conditional)Operator|\w+CastExpr|ParenExpr|MaterializeTemporaryExpr"
)


class Instrumenter:
    def __init__(self, tree: Node) -> None:
        self.declared = {node["id"]: node for node in descendants(tree) if "loc" in node and not node.get("isImplicit")}
        # Ordered from the outside in. A template's instances share their text, and so their wrappers.
        self.wrappers: dict[tuple[int, int, str, str], None] = {}
        self.costs: dict[tuple[int, int], str | None] = {}
        self.visit(tree)

    def apply(self, source: str) -> str:
        edits = []
        for order, (begin, end, before, after) in enumerate(self.wrappers):
            edits += [((begin, 1, -end, order), before), ((end, 0, -begin, -order), after)]
        for (offset, *_), text in sorted(edits, reverse=True):
            source = source[:offset] + text + source[offset:]
        return source

    def wrap(self, node: Node, before: str, after: str = ")") -> None:
        self.wrappers[(*span(node), before, after)] = None

    def access(self, how: str, node: Node) -> None:
        """A temporary is on the chip, and the value of an assignment is not read back."""
        on_chip = bare(node)["kind"] == "MaterializeTemporaryExpr" or bare(node).get("opcode") in {"=", *UPDATES}
        if node["valueCategory"] == "lvalue" and not on_chip and not self.is_constant(node):
            self.wrap(node, f"tally::{how}(")

    def charge(self, node: Node, cost: str | None) -> None:
        if self.costs.setdefault(span(node), cost) != cost:
            raise Failure(f"the instances of a template differ in the cost of bytes {span(node)}")
        if cost:
            self.wrap(node, f"(tally::count(tally::{cost}), ")

    def is_constant(self, node: Node) -> bool:
        kind, parts = node.get("kind", ""), children(node)
        if kind == "DeclRefExpr":
            if node["referencedDecl"]["kind"] == "EnumConstantDecl" or node.get("nonOdrUseReason") == "constant":
                return True
            variable = self.declared.get(node["referencedDecl"]["id"], {})
            is_const = (
                variable.get("kind") == "VarDecl" and "init" in variable and type_of(variable).startswith("const ")
            )
            return is_const and self.is_constant(children(variable)[0])
        if kind == "CallExpr":
            function = self.declared.get(callee(node).get("id"), {})
            folds = function.get("constexpr", False) if function else callee(node).get("name") in ("min", "max")
            return folds and all(map(self.is_constant, parts[1:]))
        if CONSTANT_IF_ITS_PARTS_ARE.fullmatch(kind):
            return all(map(self.is_constant, parts))
        return bool(ALWAYS_CONSTANT.fullmatch(kind))

    def operator(self, node: Node, symbol: str, operands: list[Node]) -> None:
        """An operator of the language, or of an HLS type."""
        first, cost = operands[0], None
        if symbol in UPDATES:
            cost = "ARITHMETIC"
        elif len(operands) == 1:
            cost = None if bare(first)["kind"] == "CXXThisExpr" else UNARY.get(symbol)
        elif symbol in ARITHMETIC and not type_of(first).startswith("hls::stream<"):
            cost = "ARITHMETIC"
        elif symbol in COMPARISONS:
            cost = "COMPARISON"
        elif symbol == "[]":
            cost = "INDEXING"
        self.charge(node, cost)
        if symbol in UPDATES:
            self.access("update", first)
        elif symbol == "=":
            self.access("store", first)
            self.access("load", operands[1])

    def call(self, node: Node) -> None:
        name, (function, *arguments) = callee(node).get("name", ""), children(node)
        if callee(node).get("id") in self.declared:
            self.charge(node, None)
        elif node["kind"] == "CXXOperatorCallExpr":
            self.operator(node, name.removeprefix("operator"), arguments)
        elif name in COPIES:
            self.wrap(function, "/*", f"*/tally::{COPIES[name]}")
        elif name in MATH:
            self.charge(node, "ARITHMETIC")
            for argument in arguments:
                self.access("copy", argument)

    def visit(self, node: Node) -> None:
        kind, parts = node.get("kind", ""), children(node)
        if node.get("isImplicit") or node.get("explicitlyDefaulted") or "PartialSpecialization" in kind:
            return
        if kind == "StaticAssertDecl" or (kind == "VarDecl" and node.get("constexpr")):
            return
        if self.is_constant(node):
            if any(part.get("kind") == "CallExpr" for part in descendants(node)) and kind != "ConstantExpr":
                self.wrap(node, "tally::Mark().undo(")
            return
        if kind in ("FunctionTemplateDecl", "ClassTemplateDecl"):
            parts = instances(node)
        elif kind == "LambdaExpr":
            parts = children(parts[0])
        elif kind in ("ForStmt", "WhileStmt"):
            if test := parts[2 if kind == "ForStmt" else 0]:
                self.wrap(test, "tally::Mark().test(static_cast<bool>(", "))")
        elif kind == "CXXForRangeStmt":
            array, element = children(children(parts[1])[0])[0], children(parts[-2])[0]
            self.wrap(array, f"tally::each<{int('&' not in type_of(element))}>(")
            parts = [array, parts[-1]]
        elif kind == "DeclStmt" and parts[0].get("storageClass") == "static":
            mark = f"mark{span(node)[0]}"
            self.wrap(node, f"tally::Mark {mark}; ", f" {mark}.undo();")
        elif kind in OPERATORS or kind == "ArraySubscriptExpr":
            self.operator(node, node.get("opcode", "[]"), parts)
        elif kind in ("CallExpr", "CXXOperatorCallExpr"):
            self.call(node)
        elif kind == "MemberExpr" and node["isArrow"] and bare(parts[0])["kind"] != "CXXThisExpr":
            # Spelled apart from the wrapper of `rows[k]` in `rows[k]->x`, which would else pass for this one.
            self.wrap(parts[0], "(tally::count(tally::INDEXING, 1), ")
        elif node.get("castKind") == "LValueToRValue" or is_copy(node):
            self.access("load", parts[0])
        for part in parts:
            self.visit(part)


def is_copy(node: Node) -> bool:
    """Whether this makes an object from another of its own class."""
    if node.get("kind") != "CXXConstructExpr" or len(children(node)) != 1:
        return False
    return type_of(node).removeprefix("const ") == type_of(children(node)[0]).removeprefix("const ")
