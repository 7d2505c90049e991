"""Values of a record in their one spelling. What is absent, of the wrong type or impossible becomes None."""

import json
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from paperlode.schemas.table import YEARS

Json = dict[str, Any]

_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>ud[89a-f]\w\w)|.)", re.IGNORECASE)
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/\S+")
_PMID = re.compile(r"(\d{1,9})(?:v\d+|\.0)?", re.ASCII)
_PMCID = re.compile(r"(?:PMC)?(\d{1,9})(?:[v.]\d+)?", re.ASCII | re.IGNORECASE)
_ARXIV = re.compile(r"\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[A-Z]{2})?/\d{7}", re.ASCII)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)", re.ASCII)


class BadRecord(Exception):
    """One record cannot be read. The message is the reason that is kept with the reject."""


def decode_json(data: bytes | str) -> Any:
    try:
        try:
            return msgspec.json.decode(data)
        except msgspec.DecodeError:  # Python writes NaN and lone surrogates, which strict JSON forbids
            text = data if isinstance(data, str) else data.decode()
            text = _ESCAPE.sub(lambda escape: r"\ufffd" if escape["lone"] else escape[0], text)
            return json.loads(text, parse_constant=lambda _: None)
    except UnicodeDecodeError as error:
        raise BadRecord(f"not UTF-8: {error.reason}") from error
    except (ValueError, RecursionError) as error:
        raise BadRecord(f"not valid JSON: {error}") from error


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def lower_keys(value: Any) -> Json:
    """Releases and their documentation spell the same keys in different cases."""
    return {key.lower(): item for key, item in mapping(value).items()}


def string(value: Any) -> str | None:
    """Text on one line. An id may have been written as a number."""
    if isinstance(value, str):
        value = value.strip()
        return (value if value.isprintable() and "  " not in value else " ".join(value.split())) or None
    if type(value) is int or (type(value) is float and value.is_integer()):
        return str(int(value))
    return None


def required_id(record: Json, key: str) -> str:
    if (paper_id := string(record.get(key))) is None:
        raise BadRecord(f"no paper id: `{key}` is missing")
    return paper_id


def doi(value: Any) -> str | None:
    return match[0].lower() if isinstance(value, str) and (match := _DOI.search(value)) else None


def pmid(value: Any) -> str | None:
    return match[1] if value and (match := _PMID.fullmatch(string(value) or "")) else None


def pmcid(value: Any) -> str | None:
    return f"PMC{match[1]}" if value and (match := _PMCID.fullmatch(string(value) or "")) else None


def arxiv(value: Any) -> str | None:
    return match[0] if isinstance(value, str) and (match := _ARXIV.search(value)) else None


def year(value: Any) -> int | None:
    """From a number, or a date such as "2011-11"."""
    if type(value) is not int:
        value = int(match[0]) if (match := _YEAR.search(string(value) or "")) else 0
    return int(value) if YEARS[0] <= value <= YEARS[1] else None


def fields(values: Iterable[Any]) -> list[str] | None:
    return list(dict.fromkeys(filter(None, map(string, values)))) or None
