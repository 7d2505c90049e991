"""The tables of data and code sharing."""

from paperlode.schemas.table import BOOLEAN, OFFSETS, PAPER_ID, TEXT, TEXTS, Column, Table, score

AVAILABILITIES = (
    "open_repository",
    "controlled_repository",
    "in_article",
    "on_request",
    "future",
    "third_party",
    "not_available",
    "not_applicable",
)
LINK_ROLES = ("created", "reused", "mentioned")
SCOPES = ("discipline", "general")
ACCESSES = ("open", "controlled")
CUES = {
    "cue_accession_word": 'the word "accession"',
    "cue_accession_pattern": "one of the repository's accessions",
    "cue_url": "a URL",
    "cue_lexical": "wording that often reports a deposit (the high-recall rule)",
    "cue_precise": "wording that nearly always reports a deposit (the high-precision rule)",
}

SHARING_STATEMENTS = Table(
    "sharing_statements",
    "A sentence on the availability of data or code.",
    (
        PAPER_ID,
        *OFFSETS,
        Column("sentence", TEXT, "The statement.", required=True),
        Column("subject", TEXT, "What it is about.", required=True, values=("data", "code")),
        Column("availability", TEXT, "What it says.", required=True, values=AVAILABILITIES),
        Column("urls", TEXTS, "The addresses in it."),
        score("The probability that `availability` is right."),
    ),
    key=("paper_id", "char_start", "subject"),
    quote="sentence",
)

DATA_LINKS = Table(
    "data_links",
    "A paper, a repository and an accession, once.",
    (
        PAPER_ID,
        Column("repository", TEXT, "The repository's lower-case key.", required=True),
        Column("accession", TEXT, "In the repository's spelling, or a bare DOI. Null where only a name is given."),
        Column("url", TEXT, "Where the accession resolves."),
        Column("role", TEXT, "Whether the paper made the data.", required=True, values=LINK_ROLES),
        *OFFSETS,
        Column("sentence", TEXT, "The sentence that best supports the role.", required=True),
        score("The probability that the paper made the data if `role` is `created`, and else that it did not."),
        Column("subject", TEXT, "What the record holds.", required=True, values=("data", "code", "other")),
        Column("scope", TEXT, "Whom the repository serves.", required=True, values=SCOPES),
        Column("access", TEXT, "Whether the repository's data need permission.", required=True, values=ACCESSES),
        *(
            Column(name, BOOLEAN, f"Whether the paper's windows around this repository hold {what}.", required=True)
            for name, what in CUES.items()
        ),
    ),
    key=("paper_id", "repository", "accession"),
)

DATA_SHARING = Table(
    "data_sharing",
    "A paper, with what it shares.",
    (
        PAPER_ID,
        Column("has_statement", BOOLEAN, "Whether it says anything on the availability of data.", required=True),
        Column("availability", TEXT, "What it says of its data. Null when it says nothing.", values=AVAILABILITIES),
        Column("shares_data", BOOLEAN, "Whether its own data are in a repository.", required=True),
        Column("reuses_data", BOOLEAN, "Whether it uses data from a repository or a third party.", required=True),
        Column("shares_code", BOOLEAN, "Whether its own code is online.", required=True),
        Column("data_urls", TEXTS, "The addresses of its own data."),
        Column("code_urls", TEXTS, "The addresses of its own code."),
        score("The probability that it shares its own data."),
    ),
    key=("paper_id",),
)

TABLES = (SHARING_STATEMENTS, DATA_LINKS, DATA_SHARING)
