"""Expression trees as plain LaTeX."""

from playground.formulas.expression import HALF, Node, as_quotient

SYMBOLS = {"x": "x", "y": "y", "e": "e", "pi": r"\pi"}
COMMANDS = {"log": r"\ln", "log2": r"\log_{2}", "log10": r"\log_{10}", "sign": r"\mathrm{sgn}"}
LONGEST_EXPONENT = 40


def to_latex(tree: Node) -> str:
    text = ""
    for term in tree.args if tree.op == "+" else (tree,):
        negative, above, below = as_quotient(term)
        if below:
            body = rf"\frac{{{_product(above, alone=True)}}}{{{_product(below, alone=True)}}}"
        else:
            body = _product(above, alone=False)
        text += (" - " if negative else " + " if text else "") + body
    return text.strip()


def _product(factors: list[Node], alone: bool) -> str:
    if alone and len(factors) == 1:
        return to_latex(factors[0])
    first, *rest = [_factor(factor) for factor in factors] or ["1"]
    return first + "".join((r" \cdot " if text[0].isdigit() else " ") + text for text in rest)


def _factor(tree: Node) -> str:
    if tree.op in ("+", "*") or (tree.exact or 0) < 0:
        return rf"\left({to_latex(tree)}\right)"
    if tree.exact is not None:
        digits, _, exponent = f"{tree.constant:.12g}".partition("e")
        return rf"{digits} \cdot 10^{{{int(exponent)}}}".removeprefix(r"1 \cdot ") if exponent else digits
    match tree.op:
        case "x" | "y" | "e" | "pi":
            return SYMBOLS[tree.op]
        case "^":
            return _power(*tree.args)
        case "sqrt":
            return rf"\sqrt{{{to_latex(tree.args[0])}}}"
        case "absolute":
            return rf"\left|{to_latex(tree.args[0])}\right|"
    inside = to_latex(tree.args[0])
    if tree.op == "exp" and len(inside) <= LONGEST_EXPONENT and r"\frac" not in inside:
        return f"e^{{{inside}}}"
    return COMMANDS.get(tree.op, "\\" + tree.op) + rf"\left({inside}\right)"


def _power(base: Node, exponent: Node) -> str:
    text = to_latex(base)
    if not (base.op in SYMBOLS or base.op == "absolute" or text.replace(".", "").isdigit()):
        text = rf"\left({text}\right)"
    return f"{text}^{{{'1/2' if exponent is HALF else to_latex(exponent)}}}"
