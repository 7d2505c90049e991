"""Writes the pages that are made from the code: `make docs`."""

from pathlib import Path

from paperlode.answers.dictionary import view_dictionary
from paperlode.extractors import TABLES
from paperlode.schemas.dictionary import data_dictionary

PAGES = {
    Path(__file__).with_name("data-dictionary.md"): data_dictionary(TABLES.values()),
    Path(__file__).with_name("views.md"): view_dictionary(),
}

if __name__ == "__main__":
    for page, text in PAGES.items():
        page.write_text(text, "utf-8")
