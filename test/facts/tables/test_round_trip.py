"""A table comes back whole, with its texts."""

import datetime
import zipfile

import pytest
from openpyxl import Workbook, load_workbook
from support.commands import error_of, run


def test_a_workbook_keeps_every_cell(tmp_path):
    book = Workbook()
    sheet = book.active
    sheet.append(["Prices"])
    sheet.append([])
    sheet.append(["name", "price", "opened", "code", "double"])
    for name in ("Ur", "Hidden", None, "Eskby"):
        sheet.append([name, 1234.567, datetime.date(2021, 4, 3), "007", "=2*4"] if name else [])
    for row in (4, 5, 7):
        sheet.cell(row, 2).number_format = '"$"#,##0'
    sheet.row_dimensions[5].hidden = True
    book.create_sheet("Notes").append(["kept"])
    book.save(tmp_path / "new.xlsx")
    with zipfile.ZipFile(tmp_path / "new.xlsx") as new, zipfile.ZipFile(source := tmp_path / "in.xlsx", "w") as saved:
        for name in new.namelist():  # openpyxl computes no result
            saved.writestr(name, new.read(name).replace(b"<v />", b"<v>8</v>").replace(b"<v></v>", b"<v>8</v>"))

    run("translate", "-i", source, "-o", result := tmp_path / "out.xlsx")
    for data_only in (False, True):
        before, after = (load_workbook(path, data_only=data_only) for path in (source, result))
        for cell in (cell for each in before for row in each.rows for cell in row):
            copy = after[cell.parent.title][cell.coordinate]
            assert (copy.value, copy.data_type, copy.number_format) == (cell.value, cell.data_type, cell.number_format)
    texts = [cell.value for cell in after.active["F"]]
    assert texts[2] == "text" and "Ur" in texts[3] and texts[4:6] == [None, None] and "Eskby" in texts[6]
    assert after.active.row_dimensions[5].hidden and after.active["E4"].value == 8

    run("translate", "-i", source, "-o", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert len(lines) == 7 and not lines[4].strip(",") and lines[6].startswith("Eskby")


def test_a_csv_keeps_its_separator_its_mark_and_its_rows(tmp_path):
    lines = ["\ufeffname;area", "Ur;5,50", ";", "Eskby;007,25"]
    (tmp_path / "in.csv").write_bytes("".join(f"{line}\r\n" for line in lines).encode())
    run("translate", "-i", tmp_path / "in.csv", "-o", tmp_path / "out.csv")
    *found, end = (tmp_path / "out.csv").read_bytes().decode().split("\r\n")
    assert [line.rsplit(";", 2)[0] for line in found] == lines and not end


@pytest.mark.parametrize("suffix", [".yaml", ".parquet", ".xls"])
def test_a_kind_of_file_that_is_not_written_is_refused(write, tmp_path, suffix):
    assert suffix in error_of("translate", "-i", write("name,area\nUr,5\n"), "-o", tmp_path / f"out{suffix}", status=2)
    assert not (tmp_path / f"out{suffix}").exists()
