"""The numbers of a text table or a workbook, whatever its separator, decimal mark and title rows."""

import codecs
import csv
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from edgewise_analysis.arrays import Floats
from edgewise_analysis.errors import AnalysisError
from edgewise_analysis.imu.columns import is_unit
from edgewise_analysis.limits import check_data_bytes

HEAD_BYTES = 2**18
MOST_TITLE_ROWS = 100
MOST_GARBLED = 0.01  # of a column's rows; more are no accident, but numbers written in another way
_SEPARATORS = "\t;,| "
_SPELLINGS = {",": ".", "\N{MINUS SIGN}": "-"}
# Digits, but no time of day, and not the 1.#QNAN of Windows.
_MEANT_AS_NUMBER = r"^[^:#]*\d[^:#]*$"


@dataclass(frozen=True)
class Table:
    title: str  # all that stands above the header
    names: list[str]  # each with its unit, where the row below the header holds units
    cells: pl.DataFrame  # text

    def numbers(self, columns: Sequence[int]) -> Floats:
        """(rows, columns), NaN where a cell holds no number."""
        numbers = _numbers(self.cells, columns)
        for column, missing in zip(columns, np.isnan(numbers).T, strict=True):
            cells = self.cells.to_series(column).filter(missing)
            garbled = cells.filter(cells.str.contains(_MEANT_AS_NUMBER))
            if len(garbled) > max(MOST_GARBLED * len(numbers), 2):
                raise AnalysisError(
                    f'{len(garbled):,} cells under "{self.names[column]}" are no plain numbers, such as '
                    f'"{garbled[-1][:30]}". Write them as in -1234.5.'
                )
        return numbers

    def quaternions(self, column: int) -> Floats:
        """(rows, 4) of a column whose every cell lists four numbers."""
        parts = self.cells.select(pl.nth(column).str.split_exact(",", 3).struct.unnest())
        return _numbers(parts, range(4))

    def clock_times_s(self, column: int) -> Floats:
        """(rows,) of a column of times of day, such as 14:03:27.250, with or without a date."""
        parts = self.cells.select(
            pl.nth(column).str.extract_groups(r"(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)").struct.unnest()
        )
        hours, minutes, seconds = _numbers(parts, range(3)).T
        return np.nan_to_num(hours) * 3600 + minutes * 60 + seconds


def read_table(path: Path, is_workbook: bool, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that `is_header` accepts."""
    for text in _sheets(path) if is_workbook else [path.read_bytes().removeprefix(codecs.BOM_UTF8)]:
        lines = text[:HEAD_BYTES].splitlines(keepends=True)
        for row, line in enumerate(lines[:MOST_TITLE_ROWS]):
            for separator in _SEPARATORS:
                if is_header(_fields(line, separator)):
                    title = b"".join(lines[:row])
                    return _table(title.decode(errors="replace"), text[len(title) :], lines[row:], separator)
    return None


def _table(title: str, text: bytes, lines: list[bytes], separator: str) -> Table:
    names, *rows = (_fields(line, separator) for line in lines[:20])
    if any(any(row[len(names) :]) for row in rows[1:-1]):
        raise AnalysisError(
            "Its rows have more values than its header has names. With decimal commas, separate them by semicolons."
        )
    # Without its quotation marks, Noraxon's "Knee Flexion RT,deg" falls apart, and would shift the names after it.
    for column in range(len(names) - 1, 0, -1):
        if is_unit(names[column]) and all(len(row) < len(names) for row in rows):
            names[column - 1] += f" ({names.pop(column)})"
    for column, cell in enumerate(rows[0][: len(names)] if rows else []):
        names[column] += f" ({cell})" * is_unit(cell)
    if separator == " ":
        text = re.sub(rb"(?m)^ +| (?= )", b"", text)
    try:
        cells = pl.read_csv(
            text,
            has_header=False,
            separator=separator,
            eol_char="\r" if lines[0].endswith(b"\r") else "\n",
            infer_schema=False,
            truncate_ragged_lines=True,
            encoding="utf8-lossy",
        )
    except pl.exceptions.PolarsError as error:
        raise AnalysisError("It is damaged: its rows cannot be told apart. Look for a stray quotation mark.") from error
    return Table(title, names[: cells.width], cells[1:])


def _fields(line: bytes, separator: str) -> list[str]:
    text = line.decode(errors="replace").strip("\r\n")[: csv.field_size_limit()]
    return [field.strip() for field in next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])]


def _numbers(cells: pl.DataFrame, columns: Sequence[int]) -> Floats:
    parsed = (
        pl.nth(column).str.replace_many(_SPELLINGS).str.strip_chars().cast(pl.Float64, strict=False)
        for column in columns
    )
    numbers = cells.select(parsed).to_numpy(order="c", writable=True)
    numbers[np.isinf(numbers)] = np.nan
    return numbers


def _sheets(path: Path) -> Iterator[bytes]:
    """Each sheet as a text table."""
    try:
        with zipfile.ZipFile(path) as packed:
            check_data_bytes(sum(member.file_size for member in packed.infolist()))
        workbook = fastexcel.read_excel(path.read_bytes())
        for name in workbook.sheet_names:
            cells = workbook.load_sheet(name, header_row=None, dtypes="string").to_polars()
            yield cells.write_csv(include_header=False, separator="\t").encode()
    except (zipfile.BadZipFile, fastexcel.FastExcelError) as error:
        raise AnalysisError("It is damaged, or no Excel workbook.") from error
