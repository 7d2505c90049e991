"""How a paper's links and statements combine into its one row."""

from collections.abc import Iterable, Sequence
from typing import Any

from paperlode.sharing.addresses import is_code_host
from paperlode.sharing.links import CREATED, Link
from paperlode.sharing.statements import IN_REPOSITORY, Statement

# Without a deposit, the first of these that any statement says is the paper's availability.
PRECEDENCE = (
    "on_request",
    "open_repository",
    "controlled_repository",
    "future",
    "not_available",
    "in_article",
    "third_party",
    "not_applicable",
)


def summarise(links: Sequence[Link], statements: Sequence[Statement]) -> dict[str, Any]:
    on_data = [statement for statement in statements if statement.subject == "data"]
    online_code = [each for each in statements if each.subject == "code" and each.availability == "open_repository"]
    said = {(each.passage, each.subject): each.availability for each in statements}
    made = [link for link in links if link.role == "created" and _is_there(link, said)]
    deposits, archived_code = ([link for link in made if link.subject == subject] for subject in ("data", "code"))
    hosted = [statement for statement in on_data if _is_on_code_host(statement)]
    doubted = [link.created for link in links if link.role != "created" and link.subject == "data"]
    online_data = [each for each in on_data if each.availability in IN_REPOSITORY and not each.implied]
    availability = _availability(deposits, hosted, on_data)
    return {
        "has_statement": availability is not None,
        "availability": availability,
        "shares_data": bool(deposits or hosted),
        "reuses_data": any(link.role == "reused" and link.subject == "data" for link in links)
        or any(statement.availability == "third_party" for statement in on_data),
        "shares_code": bool(online_code or archived_code),
        "data_urls": _urls(deposits, online_data),
        "code_urls": _urls(archived_code, online_code, prefer_code_hosts=True),
        "score": max([0.0, *doubted, *(link.created for link in deposits), *(each.score for each in hosted)]),
    }


def _is_there(link: Link, said: dict[Any, str]) -> bool:
    """Whether some sentence that reports the deposit does more than promise it."""
    allowed = {None, *IN_REPOSITORY}
    own = [place for place in link.places if place.created >= CREATED] or link.places[:1]
    return any(said.get((place.evidence.passage, link.subject)) in allowed for place in own)


def _is_on_code_host(statement: Statement) -> bool:
    is_open = statement.availability == "open_repository" and statement.score >= CREATED
    return is_open and not statement.implied and any(map(is_code_host, statement.addresses))


def _availability(deposits: Sequence[Link], hosted: Sequence[Statement], on_data: Sequence[Statement]) -> str | None:
    if deposits or hosted:
        is_open = hosted or any(link.hit.repository.access == "open" for link in deposits)
        return "open_repository" if is_open else "controlled_repository"
    has_provider = any(statement.availability == "third_party" for statement in on_data)
    own = [each for each in on_data if each.availability != "third_party" and (not has_provider or _is_own(each))]
    main = [each for each in own if "REST" not in each.wording.concepts[:2]] or own or on_data  # not "other data..."
    return min((statement.availability for statement in main), key=PRECEDENCE.index, default=None)


def _is_own(statement: Statement) -> bool:
    """Beside a third party, a restriction or a request is that party's unless the authors speak of themselves."""
    concepts = statement.wording.concepts
    if statement.availability == "on_request":
        return "AUTHOR" in concepts or ("AVAILABLE" in concepts and not {"APPLY", "URL"}.intersection(concepts))
    return statement.availability != "not_available"


def _urls(links: Iterable[Link], statements: Iterable[Statement], prefer_code_hosts: bool = False) -> list[str]:
    urls = [link.url for link in links if link.url]
    for statement in statements:
        known = {hit.start for hit in statement.passage.hits if not hit.accession or (urls and not prefer_code_hosts)}
        addresses = [address for address in statement.addresses if address.start not in known]
        on_hosts = list(filter(is_code_host, addresses)) if prefer_code_hosts else []
        urls += [address.url for address in on_hosts or addresses]
    return list({url.lower().rstrip("/").partition("//")[2].removeprefix("dx."): url for url in urls}.values())
