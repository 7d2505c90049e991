"""Lists of people, written in the many ways that styles write them."""

import re
from collections.abc import Sequence
from random import Random

Person = tuple[str, str]  # given, family

_FORMS = {
    "{spaced} {family}": 7,
    "{dotted} {family}": 3,
    "{given} {family}": 6,
    "{family}, {spaced}": 5,
    "{family}, {dotted}": 4,
    "{family} {bare}": 4,
    "{family}, {given}": 2,
    "{family} {dotted}": 1,
    "{family} {spaced}": 0.7,
    "{family}, {bare}": 0.7,
    "{bare} {family}": 0.5,
    "{dotted}{family}": 0.3,
}
_LAST_JOINS = {" and ": 4, ", and ": 4, ", & ": 1.5, " & ": 1.5, ", ": 3, " und ": 0.1, " et ": 0.1, " y ": 0.1}
_SIZES = {1: 30, 2: 30, 3: 20, 4: 10, 5: 4, 6: 3, 8: 1, 12: 0.3}


def _pick(random: Random, weights: dict[str, float]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]


def _written(form: str, person: Person, capitals: bool) -> str:
    given, family = person
    initials = [word[0] for word in re.findall(r"\w+", given)]
    dotted = [f"{initial}." for initial in initials]
    return form.format(
        family=family.upper() if capitals else family,
        given=re.sub(r"\b(\w)\b(?![.'’])", r"\1.", given),
        bare="".join(initials),
        dotted="".join(dotted),
        spaced=("-" if "-" in given else " ").join(dotted),
    )


def _some(random: Random, people: Sequence[Person]) -> list[Person]:
    return random.choices(people, k=random.choices(list(_SIZES), list(_SIZES.values()))[0])


def printed_names(random: Random, people: Sequence[Person]) -> str:
    first_form = form = _pick(random, _FORMS)
    if "," in form and random.random() < 0.3:
        form = " ".join(reversed(form.split(", ")))
    capitals = random.random() < 0.06
    names = [_written(form if i else first_form, person, capitals) for i, person in enumerate(_some(random, people))]
    separator = "; " if "," in form and random.random() < 0.2 else ", "
    if random.random() < 0.07:
        return separator.join(names) + random.choice([" et al.", ", et al.", " et al", " et. al."])
    if random.random() < 0.015:
        names[0] += random.choice([", Jr.", " Jr.", " III"])
    last_join = _pick(random, _LAST_JOINS).replace(", ", separator)
    return last_join.join(filter(None, [separator.join(names[:-1]), names[-1]]))


def glued_names(random: Random, people: Sequence[Person]) -> str:
    """As S2ORC has them: given names first, no full stops, and now and then a name cut in two."""
    form = random.choice(["{spaced} {family}", "{spaced} {family}", "{given} {family}"])
    forms = [form] * 30 + ["{given}, {family}", "{family}"]
    return ", ".join(_written(random.choice(forms), person, False) for person in _some(random, people)).replace(".", "")
