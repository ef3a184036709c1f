"""Numbers as they are written in sentences and formulas."""

AS_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 3) -> str:
    """A few significant digits, with a true minus sign and no padded exponent."""
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:.{max(digits, 6)}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    """A half goes up, as at school and in player/numbers.js, whichever way the share was itself rounded."""
    return f"{100 * share + 1e-5:.{decimals}f}%"


def latex_number(value: float) -> str:
    mantissa, _, exponent = number(value, 6).replace("−", "-").partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"
