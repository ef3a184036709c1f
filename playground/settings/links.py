"""Settings to and from text: a link's query, and `key=value` words."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from playground.errors import InputError, quoted
from playground.settings.table import TABLE, VIEWING_KEYS, Settings, race_settings, racing, value_of

VERSION = 1
# Proxies commonly refuse a request line over 8 kB.
LONGEST_LINK = 7_500
ROUTES = {"fit": "", "surfaces": "surfaces", "compare": "compare", "lessons": "lessons"}
LESSON_KEYS = ("lesson", "screen", *VIEWING_KEYS)
# Switches that a link names only when they are the other way.
UNSAID = {"classroom": False, "hints": True}
STREAMLIT_KEYS = ("embed", "embed_options")


# What other libraries call our settings.
OTHER_NAMES = {
    "eta": ("learning_rate", "lr", "step_size", "eta0"),
    "steps": ("max_iter", "n_iter", "iterations", "epochs"),
    "lam": ("lambda", "lambda_", "alpha", "c", "weight_decay"),
    "seed": ("random_state",),
    "bias": ("fit_intercept", "intercept"),
    "method": ("solver", "optimizer", "optimiser"),
    "beta": ("momentum",),
    "test": ("test_size",),
    "batch": ("batch_size",),
    "start": ("x0", "w0", "init"),
}


def nearest_key(key: str, keys: Collection[str]) -> str | None:
    known = {name: name for name in keys}
    known |= {other: name for name, others in OTHER_NAMES.items() if name in keys for other in others}
    return next((known[close] for close in get_close_matches(key[:40].lower(), known, n=1)), None)


def parse_value(key: str, text: str) -> Any:
    if key not in TABLE:
        close = nearest_key(key, TABLE)
        raise InputError(f"There is no setting {quoted(key)}." + (f" Did you mean {close}?" if close else ""))
    try:
        return TABLE[key].kind.parse(text)
    except InputError as error:
        raise InputError(f"{key} {error}, not {quoted(text)}.") from None


def read_query(query: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The values that can be used, and a message for each that cannot."""
    values, problems = {}, []
    for raw_key, text in query.items():
        key = raw_key.strip().lower()
        if key == "v" and text != str(VERSION):
            problems.append(f"This is format version {quoted(text)}, and this release reads version {VERSION}.")
        elif key not in ("v", *STREAMLIT_KEYS):
            try:
                values[key] = parse_value(key, text)
            except InputError as error:
                problems.append(str(error))
    return values, problems


def write_query(s: Settings) -> dict[str, str]:
    """Every setting that shapes the run, default or not, so that new defaults cannot change it."""
    query = {"v": str(VERSION)}
    # A race's runs may switch on what the shared settings leave off, such as a kernel's γ.
    variants = [s, *(race_settings(s) if racing(s) else ())]
    for key, entry in TABLE.items():
        # In a race, what is left to the method stays so, since each run may have another.
        value = getattr(s, key) if racing(s) else value_of(s, key)
        unset = value in ("", (), None) or (key in UNSAID and value == UNSAID[key])
        fixed = s.lesson and key not in (*s.adjustable, *LESSON_KEYS)
        if not unset and not fixed and any(entry.applies(variant) for variant in variants):
            query[key] = entry.kind.format(value)
    return query


def encode_query(query: Mapping[str, str]) -> str:
    return urlencode(query, safe=",:")


def route_of(s: Settings) -> str:
    """A lesson borrows another page's settings, but has an address of its own."""
    return "lessons" if s.lesson else s.page


def link(base_url: str, s: Settings) -> str:
    return f"{base_url.rstrip('/')}/{ROUTES[route_of(s)]}?{encode_query(write_query(s))}"


def route_in(url: str) -> str:
    """The page that a link opens, whatever prefix the app is served under."""
    last = url.partition("?")[0].rstrip("/").rpartition("/")[2]
    return last if last in ROUTES else "fit"


def query_of(url: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
    except ValueError:
        raise InputError(f"{quoted(url)} is not a link.") from None
