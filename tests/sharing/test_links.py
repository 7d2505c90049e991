import pytest

from paperlode.paper import Block, Citation, Entry, Paper
from paperlode.sharing.accessions import PAPER_RANGE_LIMIT


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The arrays are in GEO (GSE71234).", "geo GSE71234"),
        ("see gse71234 and e-mtab-4321", "geo GSE71234, arrayexpress E-MTAB-4321"),
        ("It is E‐MTAB‐4321.", "arrayexpress E-MTAB-4321"),
        ("It is GSE712345.12 We then", "geo GSE712345"),
        ("It is PXD01234512 and", "pride PXD012345"),
        ("It is SRP123456AcknowledgementsWe thank", "sra SRP123456"),
        ("It is GSE71234FUNDINGNone", "geo GSE71234"),
        ("It is PRJNA 123456.", "sra PRJNA123456"),
        ("We docked it into PDB 2xyz and 3D12.", "pdb 2XYZ, pdb 3D12"),
        ("The accession codes are 4MEY and 4MEX.", "pdb 4MEY, pdb 4MEX"),
        ("We used the Protein Data Bank in 2015, at 100K and in 10mM salt.", "pdb None"),
        ("The antibody 3D12 was bought in 2015.", ""),
        ("Antibody 3D12 bound the PDB entry 1XYZ.", "pdb 1XYZ"),
        ("The kit (Cat. No. AB123456) amplified GenBank KX123456.1.", "genbank KX123456"),
        ("GenBank is supported by grant GM123456.", "genbank None"),
        ("This was funded by NIH R01 GM123456 and AI234567.", ""),
        ("The gene (GenBank: NM_001234.2) was cloned.", "refseq NM_001234"),
        ("Fungi grew in PDB at room temperature, and the satellite is in GEO.", ""),
        ("The map is in the EMDB under accession number 4321.", "emdb EMD-4321"),
        ("See the EMDB, entries EMD2556 and 2557.", "emdb EMD-2556, emdb EMD-2557"),
        ("Geostationary (GEO) satellite images are available from the agency.", ""),
        ("We analysed ICPSR 36498.", "icpsr 36498"),
        ("The drug EMD 72000 was tried.", ""),
        ("The coordinates were deposited with ID codes 4XYZ and 4XZ0.", "pdb 4XYZ, pdb 4XZ0"),
        ("We used the Stanford Microarray Database.", "smd None"),
        ("See https://doi. org/10.5281/ zenodo.7654321.3 We", "zenodo 10.5281/zenodo.7654321"),
        ("See https://zenodo.org/records/7654321 (doi:10.5281/zenodo.7654321).", "zenodo 10.5281/zenodo.7654321"),
        ("See doi:10.5061/dryad.x1y2zCompeting interestsNone", "dryad 10.5061/dryad.x1y2z"),
        ("See https:// osf.io/ x1y2z/.", "osf x1y2z"),
        ("Our data are archived at https://doi.org/10.26999/uni.42.", "other 10.26999/uni.42"),
        ("The data are discussed in https://doi.org/10.1000/article.42.", ""),
    ],
)
def test_what_is_found(roles, text, found):
    assert ", ".join(f"{repository} {accession}" for repository, accession in roles(text)) == found


@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("KX123456-KX123470", 15),
        ("KX123456 – KX123470", 15),
        ("KX123456 to KX123470", 15),
        ("KX123456-70", 15),
        ("KX123456, KX123460 and KX123470", 3),
        ("KX100000-KX123470", 2),
    ],
)
def test_ranges_and_lists(roles, written, count):
    found = roles(f"Our sequences were deposited in GenBank under {written}.")
    assert list(found.values()) == ["created"] * count
    assert ("genbank", "KX123470") in found


def test_ranges_of_a_paper_are_limited(roles):
    ranges = " ".join(f"It is SRR{start}-SRR{start + 400}." for start in range(100000, 130000, 1000))
    assert PAPER_RANGE_LIMIT - 400 < len(roles(ranges)) < PAPER_RANGE_LIMIT + 100


@pytest.mark.parametrize("joint", [". Older arrays", ", and older arrays", "; older arrays"])
def test_created_and_reused_side_by_side(roles, joint):
    found = roles(f"Our reads were deposited in GEO (GSE71234){joint} were downloaded from GEO (GSE4321).")
    assert found == {("geo", "GSE71234"): "created", ("geo", "GSE4321"): "reused"}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Protein Data Bank accession codes are 4MEY and 4MEX.", "created"),
        ("The coordinates have been deposited in the Protein Data Bank. The code is 4MEY.", "created"),
        ("The structure determined in this study (PDB 4MEY).", "created"),
        ("The model was deposited in the PDB (4MEY) and used for docking.", "created"),
        ("The model was deposited in the PDB (4MEY) by Lee et al. in 2013.", "reused"),
        ("An earlier model (PDB 1XYZ) and the one determined here (PDB 4MEY) differ.", "created"),
        ("The search model was PDB 4MEY (Lee et al., 2013).", "reused"),
    ],
)
def test_roles(roles, text, role):
    assert roles(text)["pdb", "4MEY"] == role


def test_a_deposit_without_accession_is_kept_beside_a_reused_entry(roles):
    found = roles("We started from PDB 1XYZ. Our coordinates have been deposited in the Protein Data Bank.")
    assert found == {("pdb", "1XYZ"): "reused", ("pdb", None): "created"}


def test_an_accession_only_in_a_table(roles):
    text = "Crystal Native Soaked\nSpace group P1 C2\nRfree 0.21 0.24\nPDB code 6XYZ 6XZ1"
    found = roles(Paper("1", text, [Block(0, len(text), "table")]))
    assert found == {("pdb", "6XYZ"): "created", ("pdb", "6XZ1"): "created"}


def test_dois_only_in_the_bibliography(roles):
    body = "The data from this study are available in a public repository [1]."
    own, others = "Moth counts. A Lee, 10.5061/dryad.x1y2zDryad. 2020", "Sea ice. B Kim, 10.5067/ICE42Earthdata. 2011"
    text = f"{body}\n{own}\n{others}"
    entries = [
        Entry(f"b{n}", text.index(each), text.index(each) + len(each), "glued") for n, each in enumerate([own, others])
    ]
    paper = Paper(
        "1", text, [Block(0, len(body), "paragraph")], [], [Citation(len(body) - 4, len(body) - 1, "b0")], entries
    )
    assert roles(paper) == {("dryad", "10.5061/dryad.x1y2z"): "created", ("nasa_earthdata", "10.5067/ice42"): "reused"}


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("Reads were deposited in GEO under accession GSE71234.", "accession_word accession_pattern lexical precise"),
        ("Reads are available from the GEO database at http://example.org/geo.", "url lexical"),
        ("We searched GenBank." + " It was slow." * 15 + " The accession was deposited.", ""),
    ],
)
def test_the_five_cues(run, text, cues):
    (link,) = run(text)["data_links"]
    assert [name[4:] for name, fires in link.items() if name.startswith("cue_") and fires] == cues.split()


@pytest.mark.parametrize(
    ("sentence", "role"),
    [
        ("Our sequences were deposited in GenBank (Table 1).", "created"),
        ("Sequences were downloaded from GenBank (Table 1).", "reused"),
    ],
)
def test_a_table_gives_the_accessions_that_the_text_leaves_out(roles, sentence, role):
    text = f"{sentence}\nSpecies GenBank\nmoth KX123456\nwasp MK654321"
    found = roles(
        Paper("1", text, [Block(0, len(sentence), "paragraph"), Block(len(sentence) + 1, len(text), "table")])
    )
    assert found == {("genbank", "KX123456"): role, ("genbank", "MK654321"): role}
