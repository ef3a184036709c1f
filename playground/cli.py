"""The `playground` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from playground import api
from playground.calls.results import write_file
from playground.calls.sources import read_file
from playground.errors import InputError, quoted
from playground.settings.links import ROUTES, query_of, read_query
from playground.terminal import spell_out_missing_characters

PAGES = {"fit": "fit", "surface": "surfaces", "check": "check"}
EXPORTS = {"html": "a page that plays the run offline", "gif": "an animation", "script": "a NumPy script"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See playground --help.")


def _parser(command: str) -> _Parser:
    parser = _Parser(prog=f"playground {command}", description="Run once, and print the result as JSON.")
    if command == "check":
        parser.description = "Check the weights from your own descent, and print the finding as JSON."
        parser.add_argument("iterates", metavar="ITERATES", help="a row of weights for the start, and for each step")
        parser.add_argument("--csv", metavar="FILE", help="the table that your code trained on")
    parser.add_argument("settings", nargs="*", metavar="key=value|LINK", help="later ones win")
    if command == "fit":
        parser.add_argument("--csv", metavar="FILE", help="a table to fit: CSV, TSV, text, .xlsx, ARFF or LIBSVM")
        parser.add_argument("--test-csv", metavar="FILE", help="a table with the same columns, to test on")
    for name, what in EXPORTS.items() if command != "check" else ():
        parser.add_argument(f"--{name}", metavar="FILE", help=f"also write {what}")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    spell_out_missing_characters()
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words and words[0] in PAGES:
            _run(PAGES[words[0]], _parser(words[0]).parse_intermixed_args(words[1:]))
        elif words and words[0] in ("-h", "--help"):
            print("playground [--server.port 8501 …]   start the app; options go to `streamlit run`")
            print(
                *(_parser(command).format_usage().removeprefix("usage: ") for command in PAGES),
                sep="",
                end="",
            )
        elif words and not words[0].startswith("--"):
            raise InputError(f"There is no command {quoted(words[0])}. Use {', '.join(PAGES)}, or none for the app.")
        else:
            _serve(words)
    except InputError as error:
        print(" ".join(str(error).split()), file=sys.stderr)
        return 2
    return 0


def _run(page: str, arguments: argparse.Namespace) -> None:
    given, problems = read_query(_query(page, arguments.settings))
    if problems:
        raise InputError(problems[0])
    if page == "check":
        print(json.dumps(api.check_result(given, read_file(arguments.iterates), arguments.csv).to_dict()))
        return
    result = api.fit_result(given, arguments.csv, arguments.test_csv) if page == "fit" else api.surface_result(given)
    exporter = result._exporter()
    for name in EXPORTS:
        if (path := getattr(arguments, name)) is not None:
            write_file(path, getattr(exporter, name)())
    print(json.dumps(result.to_dict(), allow_nan=False))


def _query(page: str, words: Sequence[str]) -> dict[str, str]:
    query: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if "?" in key or "://" in key:
            query |= query_of(word)
            last = urlsplit(word).path.rstrip("/").rpartition("/")[2]
            if page != "check" and (route := last if last in ROUTES.values() else "") != ROUTES[page]:
                raise InputError(f"That link is to the {route or 'fit'} page, and this command runs the {page} page.")
        elif equals:
            query[key] = value
        else:
            raise InputError(f"{quoted(word)} is neither key=value nor a link. Give a file with --csv.")
    return query


def _serve(options: Sequence[str]) -> None:
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    installed = package / "_app" / "app.py"
    streamlit(["run", str(installed if installed.exists() else package.parent / "app.py"), *options], "playground")
