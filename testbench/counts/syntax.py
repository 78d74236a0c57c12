"""A kernel's syntax tree, from clang's JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from testbench import harness

Node = dict[str, Any]

NAMESPACE = "under_test"
FLAGS = ["-std=c++17", "-Wno-unknown-pragmas", f"-I{Path(__file__).parent / 'include'}"]
FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXConversionDecl"}


def parse(file: Path) -> Node:
    """The namespace that holds the kernel."""
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", f"-ast-dump-filter={NAMESPACE}"]
    text = harness.run("clang", "-fsyntax-only", *FLAGS, *dump, file)
    tree: Node = json.loads(text[text.index("{") :])
    return tree


def children(node: Node) -> list[Node]:
    parts: list[Node] = node.get("inner") or node.get("array_filler") or []
    return parts


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from descendants(child)


def instances(template: Node) -> list[Node]:
    """What was made of a template, without the pattern, whose operators have no meaning yet."""
    made = FUNCTIONS | {"CXXRecordDecl", "ClassTemplateSpecializationDecl"}
    return [child for child in children(template) if child["kind"] in made][1:]


def bare(node: Node) -> Node:
    """An expression without its brackets and implicit casts."""
    return bare(children(node)[0]) if node["kind"] in ("ParenExpr", "ImplicitCastExpr") else node


def callee(call: Node) -> Node:
    declaration: Node = bare(children(call)[0]).get("referencedDecl", {})
    return declaration


def type_of(node: Node) -> str:
    return str(node["type"].get("desugaredQualType", node["type"]["qualType"]))


def span(node: Node) -> tuple[int, int]:
    begin, end = (node["range"][side].get("expansionLoc", node["range"][side]) for side in ("begin", "end"))
    return begin["offset"], end["offset"] + end["tokLen"]
