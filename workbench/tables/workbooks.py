"""The sheets of an .xlsx file."""

import io
import warnings
import zipfile
from contextlib import closing

from workbench.tables.table import HEADER_WITHIN, HeaderScore, Row, Table, best_header, with_plain_spaces

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 4_000_000


class _TooLarge(ValueError):
    pass


def read_workbook(content: bytes, score: HeaderScore, mark: str | None) -> dict[str, Table]:
    """Each sheet that has rows, by its name."""
    try:
        sheets = _rows_by_sheet(content, mark or ".")
    except _TooLarge:
        raise
    except Exception as error:
        raise ValueError(f"it cannot be read as a workbook ({error})") from error
    tables = {}
    for name, rows in sheets.items():
        _, header = best_header((("", row) for row in rows[:HEADER_WITHIN]), score)
        body = [row for row in rows if row.line > header.line]
        tables[name] = Table.of_rows(header, body, separator="", mark=mark)
    if not tables:
        raise ValueError("it is empty")
    return tables


def _rows_by_sheet(content: bytes, mark: str) -> dict[str, list[Row]]:
    import openpyxl  # It takes a quarter of a second, and few files need it.

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
    if unpacked > MAX_UNPACKED_BYTES:
        raise _TooLarge(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Save the trials as CSV")
    sheets: dict[str, list[Row]] = {}
    cells = 0
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),  # They are of styles, which are not read.
        closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book,
    ):
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Otherwise one far cell pads every row out to its column.
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells += 1 + len(values)
                if cells > MAX_CELLS:
                    raise _TooLarge(f"it has over {MAX_CELLS:,} cells. Delete the unused ones, or save it as CSV")
                texts = _texts(values, mark)
                if texts:
                    sheets.setdefault(sheet.title, []).append(Row(line, texts))
    return sheets


def _texts(values: tuple[object, ...], mark: str) -> list[str]:
    """A row's cells, up to the last that is not empty."""
    texts = ["" if value is None else _text(value, mark) for value in values]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def _text(value: object, mark: str) -> str:
    """A cell that holds a number has no decimal mark of its own, so it gets the one that it will be read with."""
    if isinstance(value, float):
        return str(value).replace(".", mark)
    return with_plain_spaces(str(value)).strip()
