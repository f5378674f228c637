"""Workbooks, written by openpyxl and then altered to be as other programs write them."""

import datetime as dt
import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import openpyxl
from cases import WORDS, Case, double, integer, moment, name_for, spell_time, stored, with_gaps
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904

SHEET = "xl/worksheets/sheet1.xml"
NUMBER_FORMATS = ["General", "0", "0.00", "0%", "0.00E+00", "# ?/?", '#,##0 "days";[Red]-0', "[$-409]0.0\\h", "@"]

type Parts = dict[str, str]


@dataclass
class Kind:
    """Its draw returns what to write, and what must be read."""

    draw: Callable[[Random], tuple[Any, Any]]
    formats: list[str]


def same(value: Any) -> tuple[Any, Any]:
    return value, value


def real(rng: Random) -> tuple[float, float]:
    return same(float(f"{double(rng) % 1e15:.16g}") * rng.choice([1, -1]))  # openpyxl writes 16 digits


def formula(rng: Random) -> tuple[str, int]:
    n = rng.randint(1, 999)
    return f"={n}+0", n


def date(rng: Random) -> tuple[dt.date, str]:
    day = moment(rng, 1900).date()
    return day, str(day)


def timestamp(rng: Random) -> tuple[dt.datetime, str]:
    at = moment(rng, 1900)
    return at, spell_time(at)


def time(rng: Random) -> tuple[dt.time, str]:
    at = moment(rng).time()
    return at, spell_time(at)


def elapsed(rng: Random) -> tuple[dt.timedelta, str]:
    sign, hours, minutes, seconds = rng.choice([1, 1, -1]), rng.randrange(2000), rng.randint(1, 59), rng.randrange(60)
    text = f"{'-' if sign < 0 else ''}{hours:02}:{minutes:02}:{seconds:02}"
    return sign * dt.timedelta(hours=hours, minutes=minutes, seconds=seconds), text


def rich(rng: Random) -> tuple[Any, str]:
    first, second = rng.choices(WORDS, k=2)
    return CellRichText(first + " ", TextBlock(InlineFont(b=True), second)), f"{first} {second}"


def number_or_text(rng: Random) -> tuple[Any, float | None]:
    n = rng.randint(1, 99)
    choices: list[tuple[Any, float | None]] = [same(n + 0.125), (f"{n}.5", n + 0.5), ("#N/A", None), ("NA", None)]
    return rng.choice(choices)


KINDS = {
    "integer": Kind(lambda rng: same(integer(1 - 10**16, 10**16 - 1)(rng) // 2), NUMBER_FORMATS),
    "real": Kind(real, NUMBER_FORMATS),
    "mixed": Kind(number_or_text, ["General"]),
    "formula": Kind(formula, NUMBER_FORMATS[:-1]),
    "date": Kind(date, ["mm-dd-yy", "d-mmm-yy", "yyyy-mm-dd", "[$-F800]dddd\\,\\ mmmm\\ dd", "mmm", 'yyyy"年"m"月"']),
    "timestamp": Kind(timestamp, ["m/d/yy h:mm", "yyyy-mm-dd h:mm:ss", "DD.MM.YYYY HH:MM:SS.000"]),
    "time": Kind(time, ["h:mm", "h:mm:ss AM/PM", "mm:ss", "hh:mm:ss.000"]),
    "elapsed": Kind(elapsed, ["[h]:mm:ss", "[hh]:mm", "[mm]:ss"]),
    "boolean": Kind(lambda rng: rng.choice([(True, "TRUE"), (False, "FALSE")]), ["General"]),
    "word": Kind(lambda rng: same(rng.choice(WORDS)), ["General", "@", "mm-dd-yy", '"<"@">"']),
    "code": Kind(lambda rng: same(f"0{rng.randrange(99)}"), ["General", "0.00", "mm-dd-yy"]),
    "rich": Kind(rich, ["General"]),
}


def unpack(content: bytes) -> Parts:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def pack(parts: Parts) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def share_strings(parts: Parts) -> None:
    """Moves the strings into a table, as Excel does, each with a guide to its pronunciation."""
    strings: dict[str, int] = {}
    parts[SHEET] = re.sub(
        r't="inlineStr"><is>(.*?)</is>',
        lambda match: f't="s"><v>{strings.setdefault(match[1], len(strings))}</v>',
        parts[SHEET],
        flags=re.DOTALL,
    )
    items = "".join(f'<si>{text}<rPh sb="0" eb="1"><t>オン</t></rPh></si>' for text in strings)
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">{items}</sst>'
    )
    if "sharedStrings" not in parts["xl/_rels/workbook.xml.rels"]:
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/sharedStrings"
        link = f'<Relationship Id="strings" Type="{kind}" Target="sharedStrings.xml"/></Relationships>'
        parts["xl/_rels/workbook.xml.rels"] = parts["xl/_rels/workbook.xml.rels"].replace("</Relationships>", link)


def escape_line_ends(parts: Parts) -> None:
    parts[SHEET] = parts[SHEET].replace("two\nlines", "two_x000A_lines")


def prefix_names(parts: Parts) -> None:
    """Gives every element a prefix, as Microsoft's library for .NET does."""
    parts[SHEET] = re.sub(r"<(/?)(?=\w)", r"<\1x:", parts[SHEET]).replace(" xmlns=", " xmlns:x=")


def drop_styles(parts: Parts) -> None:
    del parts["xl/styles.xml"]
    parts["xl/_rels/workbook.xml.rels"] = re.sub(r"<[^<]*styles.xml[^>]*>", "", parts["xl/_rels/workbook.xml.rels"])
    parts[SHEET] = re.sub(r' s="\d+"', "", parts[SHEET])


def workbook(rng: Random, every_kind: bool = False) -> Case:
    rows, write_only = 6 if every_kind else rng.choice([1, 3, 20, 60]), rng.random() < 0.3
    book = openpyxl.Workbook(write_only=write_only, iso_dates=rng.random() < 0.2)
    if rng.random() < 0.3:
        book.epoch = CALENDAR_MAC_1904
    sheet = book.create_sheet("Data", 0)
    kinds = list(KINDS) if every_kind else rng.choices(list(KINDS), k=rng.randint(1, 4))
    columns: dict[str, list[Any]] = {"n": list(range(1, rows + 1))}
    cells = [columns["n"]]
    for position, kind in enumerate(kinds):
        pairs = [pair or (None, None) for pair in with_gaps(rng, KINDS[kind].draw, rows)]
        # Numbers that are stored as text are codes under some names.
        name = f"mixed {position}" if kind == "mixed" else name_for(rng, kind, position)
        columns[name] = [want for _, want in pairs]
        cells.append([WriteOnlyCell(sheet, value) for value, _ in pairs])
        number_format = rng.choice(KINDS[kind].formats)
        for cell in cells[-1]:
            cell.number_format = number_format

    merged, header = [], rng.choice([1, 1, 3])
    if header > 1:
        sheet.append(["Monthly report"])
        sheet.append([])
        merged.append(f"A1:{chr(ord('A') + len(kinds))}1")
    if rows > 2 and rng.random() < 0.4:
        first = rng.randrange(rows - 1)
        last = rng.randrange(first + 1, rows)
        merged.append(f"B{header + first + 1}:B{header + last + 1}")
        want = list(columns.values())[1]
        for row in range(first + 1, last + 1):
            cells[1][row], want[row] = None, want[first]
    sheet.append(list(columns))
    for values in zip(*cells, strict=True):
        sheet.append(values)
    for reference in merged:
        sheet.merged_cells.add(reference)
    out = io.BytesIO()
    book.save(out)

    parts = unpack(out.getvalue())
    del parts["docProps/core.xml"]  # it holds the time of writing
    refusal = ""
    if every_kind or rng.random() < 0.7:
        parts[SHEET] = re.sub(r"<f>(\d+)\+0</f><v ?(/>|></v>)", r"<f>\1+0</f><v>\1</v>", parts[SHEET])
    elif "<f>" in parts[SHEET]:
        refusal = "formula"
    changes = [change for change in (escape_line_ends, share_strings, prefix_names) if rng.random() < 0.4]
    if not {"date", "timestamp", "time", "elapsed"} & set(kinds) and rng.random() < 0.3:
        changes.append(drop_styles)
    for change in changes:
        change(parts)
    how = f"{write_only=} {book.epoch=} {book.iso_dates=} {merged=} {[change.__name__ for change in changes]}"
    return Case("xlsx", pack(parts), how, {name: stored(want) for name, want in columns.items()}, refusal=refusal)


def damaged_workbook(rng: Random) -> Case:
    """Spoils the sheet's XML within a sound archive, or a bit of the archive."""
    case = workbook(rng)
    if rng.random() < 0.3:
        content = bytearray(case.content)
        content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        return Case("xlsx", bytes(content), "a bit changed: " + case.how, case.columns, may_refuse=True)
    parts = unpack(case.content)
    sheet = parts[SHEET]
    at = rng.choice(list(re.finditer(r"</(x:)?(c|row)>", sheet)))
    parts[SHEET] = sheet[: at.start()] + rng.choice(["", sheet[at.end() :], "<" + sheet[at.start() :]])
    return Case("xlsx", pack(parts), f"broken at {at.start()}: {case.how}", case.columns, may_refuse=True)


def doubtful_workbook(rng: Random) -> Case:
    """Holds text that could be two numbers or two dates, and perhaps comes with the flag that says which."""
    text, flags, want = rng.choice(
        [
            ("1,234", ["--decimal", "."], 1234),
            ("1,234", ["--decimal", ","], 1.234),
            ("01/02/2024", ["--dates", "dmy"], "2024-02-01"),
        ]
    )
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in (["typed", "text"], [2.125, text]):
        book.active.append(row)
    book.save(out)
    if rng.random() < 0.5:
        return Case("xlsx", out.getvalue(), text, refusal=" ".join(flags))
    return Case("xlsx", out.getvalue(), text, {"typed": [2.125], "text": [want]}, flags)
