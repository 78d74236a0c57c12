"""Small changes to the expressions of a Verilog file, and one file that holds many of them behind a selector.

An expression is the right side of an assignment, the condition of an `if`, or what an instance's input is given.
Whatever must be known at elaboration is left alone: parameters, indices, replication counts and loop bounds.
So are the `unused` wires that quiet the linter, and the `else branch that Verilator does not read.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from testbench import harness

SELECTOR = "HDLGEN_MUTANT"
OPERATORS = {
    "&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "+": "-", "-": "+", "*": "+", "<<": ">>", ">>": "<<",
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">", "!": "", "~": "",
}  # fmt: skip
RADICES = {"b": 2, "d": 10, "h": 16}
TOKEN = re.compile(
    r"//.*|\(\*\s.*\*\)|`else(?s:.*?)`endif|`.*|\d+'s?[bdh]\w+|[\w$]+|>>>|<<|>>|[<>=!]=|&&|\|\||[+-]:|\S"
)
Token = re.Match[str]


@dataclass(frozen=True)
class Mutant:
    module: str
    span: tuple[int, int]
    """Where the expression lies in the file."""
    expression: str
    description: str
    """The statement, with the change marked as «old→new»."""

    def __str__(self) -> str:
        return f"{self.module}: {self.description}"


def end_of(tokens: Sequence[Token], start: int, enders: str = "") -> int:
    """The first token from `start` on that is one of `enders`, or closes a bracket that was opened before."""
    depth = 0
    for index in range(start, len(tokens)):
        text = tokens[index][0]
        if depth == 0 and text in [*enders, *")]}"]:
            return index
        depth += (text in [*"([{"]) - (text in [*")]}"])
    raise ValueError("a bracket is never closed")


def expressions(tokens: Sequence[Token]) -> Iterator[tuple[int, int, int]]:
    """For each expression, the first token of its statement, its own first token, and the token after it."""
    index = statement = 0
    while index < len(tokens):
        text = tokens[index][0]
        if text in ("localparam", "parameter"):
            index = end_of(tokens, index, ";")
        elif text in ("for", "#", "@") and tokens[index + 1][0] == "(":
            index = end_of(tokens, index + 2)
            statement = index + 1
        elif text == "if":
            end = end_of(tokens, index + 2)
            if [token[0] for token in tokens[end + 1 : end + 3]] != ["begin", ":"]:  # which would be a generate block
                yield index, index + 2, end
            index, statement = end, end + 1
        elif text in ("=", "<="):
            end = end_of(tokens, index + 1, ";,")
            if not any(token[0].startswith("unused") for token in tokens[statement:index]):
                yield statement, index + 1, end
            index, statement = end, end + 1
        elif text == "." and tokens[index + 1][0].endswith("_i"):
            end = end_of(tokens, index + 3)
            yield index, index + 3, end
            index = end
        elif text in (";", "begin", "end", "else"):
            statement = index + 1
        index += 1


def variable_tokens(tokens: Sequence[Token]) -> Iterator[Token]:
    """Those outside indices and replication counts."""
    index = 0
    while index < len(tokens):
        if tokens[index][0] == "[":
            index = end_of(tokens, index + 1)
        elif tokens[index][0] == "{":
            first = end_of(tokens, index + 1, "{,")
            if tokens[first][0] == "{" and re.search(r"[\w)]$", tokens[first - 1][0]):
                index = first
        else:
            yield tokens[index]
        index += 1


def changes(tokens: Sequence[Token], is_condition: bool) -> Iterator[tuple[int, int, str]]:
    """Each way to spoil an expression: a stretch of the file, and what takes its place."""
    whole = tokens[0].start(), tokens[-1].end()
    variable = list(variable_tokens(tokens))
    if is_condition:
        yield from [(*whole, "1'b0"), (*whole, "1'b1")]
    elif any(token[0][0].islower() for token in variable):
        yield *whole, "1'sb0"  # signed and narrow, so that the other branch of the selector keeps its type
    for token in variable:
        if token[0] in OPERATORS:
            yield *token.span(), OPERATORS[token[0]]
        elif number := re.fullmatch(r"(\d+'s?)([bdh])(\w+)", token[0]):
            yield *token.span(), f"{number[1]}d{int(number[3], RADICES[number[2]]) ^ 1}"


def all_mutants(verilog: str) -> Iterator[Mutant]:
    for name, module in harness.modules_of(verilog).items():
        tokens = [
            token for token in TOKEN.finditer(verilog, *module.span()) if not token[0].startswith(("//", "(*", "`"))
        ]
        for statement, first, after in expressions(tokens):
            start, end = tokens[first].start(), tokens[after - 1].end()
            for low, high, new in changes(tokens[first:after], tokens[statement][0] == "if"):
                rest = verilog[high : verilog.index("\n", end) if tokens[statement][0] == "if" else end + 1]
                marked = f"{verilog[tokens[statement].start() : low]}«{verilog[low:high]}→{new}»{rest}"
                description = " ".join(re.sub(r"//.*", "", marked).split())
                yield Mutant(name, (start, end), f"{verilog[start:low]} {new} {verilog[high:end]}", description)


def combined(verilog: str, mutants: Sequence[Mutant]) -> str:
    """For Verilator: a design that is the nth mutant, from 1, when the environment's SELECTOR is n."""
    choices: defaultdict[tuple[int, int], str] = defaultdict(str)
    for number, mutant in enumerate(mutants, 1):
        choices[mutant.span] += f"mutant == {number} ? ({mutant.expression}) : "
    for (start, end), choice in sorted(choices.items(), reverse=True):
        verilog = f"{verilog[:start]}{choice}({verilog[start:end]}){verilog[end:]}"
    return f'int mutant = $c32("std::atoi(std::getenv(\\"{SELECTOR}\\"))");\n{verilog}'
