"""The bulk of a large file is read by columns, which must change nothing."""

import csv
import io
import random

import numpy as np
import pytest

from tourcast_core.importing import delimited
from tourcast_core.importing.numerals import parse_number, parse_numbers
from tourcast_core.progress import Progress

ODD = ["", " ", ":", "007", " 12 ", "1,234", "7 p", 'a "b"', "a\nb", "a\r\n\n", "日本", "x" * 70]


@pytest.mark.parametrize("seed", range(12))
def test_cells_are_those_that_the_csv_module_finds(monkeypatch, seed):
    rng = random.Random(seed)
    for name, size in {"_SAMPLE": 600, "_ROW_BLOCK": 900, "_COLUMN_BLOCK": 9000}.items():
        monkeypatch.setattr(delimited, name, size)
    rows = [[f"Town {n // 30}", str(2000 + n % 30), str(rng.randrange(10**7))] for n in range(1500)]
    for _ in range(rng.choice([0, 3, 60])):
        rng.choice(rows)[rng.randrange(3)] = rng.choice(ODD)
    for _ in range(rng.choice([0, 4])):
        rows.insert(rng.randrange(20, len(rows)), rng.choices(ODD, k=rng.choice([0, 2, 5])))
    ending = rng.choice(["\r\n", "\n"])
    csv.writer(text := io.StringIO(), delimiter=";", lineterminator=ending).writerows(rows)
    grid = delimited.split_cells("a.csv", text.getvalue(), Progress())
    width = grid.cells.shape[1]
    expected = [[" ".join(cell.split()) for cell in [*row, *[""] * width][:width]] for row in rows]
    assert [grid.words(row) for row in grid.cells] == expected
    assert ((grid.cells == 0) == (np.array(expected) == "")).all()


def test_numbers_read_together_equal_those_read_alone():
    rng = random.Random(0)
    signs = [*"0011234567899", *"000 ,., .-", "e", "E-", "(", ")", "%", "€", " p", "(1)", "²", "３"]
    texts = ["".join(rng.choices(signs, k=rng.randint(1, 7))).strip() for _ in range(8000)]
    texts += [f"{rng.random() * 10 ** rng.randrange(16):,.{n % 9}f}" for n in range(2000)]
    texts += ["１3(1)", ".１7e6", "①3(1)", "1e005", "1e105"]
    together = np.transpose(parse_numbers(np.array([text.encode() for text in texts])))
    np.testing.assert_array_equal(together, [parse_number(text) for text in texts])
    for plain in (["007", "123456789012345"], ["12", ""], ["12", "72057594037927945123"]):
        together = np.transpose(parse_numbers(np.array(plain, bytes)))
        np.testing.assert_array_equal(together, [*map(parse_number, plain)])
