"""`pglab check FILES`: marks a class's rollouts, one row for each file."""

import argparse
import glob
import io
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from core import marking, rollout
from pages.text import FALLBACK, LANGUAGES, Words, verdicts

SUFFIXES = (".csv", ".npz", ".tsv", ".txt")  # that are taken from a folder


def main(arguments: Sequence[str]) -> int:
    """The exit status: 0 if every file matches, 1 if not, and 2 for a faulty command."""
    language = argparse.ArgumentParser(prog="pglab check", add_help=False)
    language.add_argument("--lang", choices=LANGUAGES, default=FALLBACK)
    words = Words(language.parse_known_args(arguments)[0].lang, "check")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, redirected output would have no γ
    parser = _parser(words, language)
    options = parser.parse_intermixed_args(arguments)

    names = [name for given in options.files for name in _files(given)]
    if options.csv and Path(options.csv).exists():
        if not _is_a_mark_sheet(Path(options.csv)):  # `--csv *.csv` must not cost a student their file
            parser.error(words("command.not_a_sheet", file=marking.printable(options.csv)))
        names = [name for name in names if Path(name).resolve() != Path(options.csv).resolve()]
    if not names:
        parser.error(words("command.no_files"))

    reading = {"gamma": options.gamma, "lam": options.lam, "layout": options.layout, "done_means": options.done}
    sheet = verdicts.mark_sheet(words, names, (marking.mark(name, **reading) for name in names))
    print(_aligned(sheet) if sys.stdout.isatty() else marking.sheet(sheet), end="")
    if options.csv:
        try:
            Path(options.csv).write_text(marking.sheet(sheet), "utf-8-sig")  # the mark tells Excel the encoding
        except OSError:
            parser.error(words("command.cannot_write", file=marking.printable(options.csv)))

    matched = sheet[words("column.verdict")].count(words("mark.matches"))
    tally = words("tally", matched=matched, files=len(names), gamma=options.gamma, lam=options.lam)
    print(tally.replace("**", ""), file=sys.stderr)
    return int(matched < len(names))


def _parser(words: Words, language: argparse.ArgumentParser) -> argparse.ArgumentParser:
    def rate(text: str) -> float:
        try:
            if 0 <= (number := float(text.replace(",", "."))) <= 1:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(words("command.bad_rate", typed=marking.printable(text)))

    parser = argparse.ArgumentParser(prog=language.prog, description=words("command.about"), parents=[language])
    parser.add_argument("files", nargs="+", metavar="FILE", help=words("command.files"))
    parser.add_argument("--gamma", type=rate, default=0.99, help=words("command.gamma"))
    parser.add_argument("--lam", "--lambda", type=rate, default=0.95, help=words("command.lam"))
    parser.add_argument("--layout", choices=rollout.LAYOUTS, help=words("command.layout"))
    parser.add_argument("--done", choices=rollout.DONE_MEANINGS, help=words("command.done"))
    parser.add_argument("--csv", metavar="FILE", help=words("command.csv"))
    return parser


def _files(given: str) -> Iterator[str]:
    """A folder stands for the rollouts in it. Windows leaves patterns such as *.csv to the program."""
    found = glob.glob(f"{glob.escape(given)}/**/*", recursive=True) if given and Path(given).is_dir() else []
    found = [name for name in found if name.lower().endswith(SUFFIXES)]
    yield from sorted(found or glob.glob(glob.escape(given)) or glob.glob(given)) or [given]


def _is_a_mark_sheet(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = file.readline(200).strip()
    except OSError:
        return False
    return header in ("", *(",".join(verdicts.mark_sheet(Words(each, "check"), [], [])) for each in LANGUAGES))


def _aligned(sheet: Mapping[str, Sequence[str]]) -> str:
    def width(text: str) -> int:
        return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)

    columns = [[heading, *map(marking.printable, cells)] for heading, cells in sheet.items()]
    widths = [max(map(width, column)) for column in columns]
    rows = (zip(row, widths, strict=True) for row in zip(*columns, strict=True))
    return "".join("  ".join(cell + " " * (full - width(cell)) for cell, full in row).rstrip() + "\n" for row in rows)
