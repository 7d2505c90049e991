"""The tables of named datasets and named software."""

from paperlode.schemas.table import BOOLEAN, OFFSETS, PAPER_ID, SECTION_CLASS, TEXT, Column, Table, score

ROLES = ("used", "created", "shared", "mentioned")

_MENTION_COLUMNS = (
    PAPER_ID,
    Column("mention_id", TEXT, "Identifies the mention, and is the same on every run.", required=True),
    *OFFSETS,
    Column("mention", TEXT, "The name as the paper wrote it.", required=True),
    Column("sentence", TEXT, "The sentence that holds it.", required=True),
    Column("section", TEXT, "The nearest heading before it."),
    SECTION_CLASS,
    Column("entity_id", TEXT, "The catalogue's id, or else a key made from the normalised name.", required=True),
    Column("entity_name", TEXT, "The catalogue's name, or else the paper's.", required=True),
    Column("in_catalog", BOOLEAN, "Whether `entity_id` comes from a catalogue.", required=True),
    Column("role", TEXT, "What the paper does with it.", required=True, values=ROLES),
    Column("url", TEXT, "The address that the paper gives for it."),
    Column("ref_id", TEXT, "The bibliography entry cited for it."),
    score("The probability that the mention is right."),
)

DATASET_MENTIONS = Table(
    "dataset_mentions", "A named dataset or database.", _MENTION_COLUMNS, key=("mention_id",), quote="mention"
)

SOFTWARE_MENTIONS = Table(
    "software_mentions",
    "A named program.",
    (
        *_MENTION_COLUMNS,
        Column("version", TEXT, "The version that the paper gives."),
        Column("publisher", TEXT, "The maker that the paper names."),
    ),
    key=("mention_id",),
    quote="mention",
)
