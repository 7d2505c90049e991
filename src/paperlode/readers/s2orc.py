import json
from bisect import bisect_right

from paperlode.paper import Block, Citation, Entry, Heading, Metadata, Paper, Span


def read_s2orc(record):
    text = record["content"]["text"]
    raw = record["content"]["annotations"]
    def spans(name):
        return sorted({(s["start"], s["end"]): s.get("attributes") or {} for s in json.loads(raw.get(name) or "[]")}.items())
    entries = [Entry(a.get("id") or f"b{i}", s, e, "glued", [], {"identifier": a["doi"]} if "doi" in a else None) for i, ((s, e), a) in enumerate(spans("bibentry"))]
    starts = [e.start for e in entries]
    for name, label in dict(bibtitle="title", bibauthor="author", bibauthorfirstname="given", bibauthorlastname="family", bibvenue="venue").items():
        for (s, e), _ in spans(name):
            i = bisect_right(starts, s) - 1
            if i >= 0 and e <= entries[i].end:
                entries[i].spans.append(Span(s - starts[i], e - starts[i], label))
    limit = starts[0] if starts else len(text)
    parts = [(*spans("title")[-1][0], "title", {})] if spans("title") else []
    for name, kind in dict(abstract="abstract", sectionheader="heading", paragraph="paragraph", figurecaption="caption", table="table").items():
        parts += [(s, e, kind, a) for (s, e), a in spans(name)]
    blocks, headings, at = [], [], 0
    for s, e, kind, a in sorted(parts, key=lambda p: p[:3]):
        if at <= s < e <= limit:
            if kind == "heading":
                headings.append(Heading(text[s:e], a.get("n")))
            blocks.append(Block(s, e, kind, len(headings) - 1 if headings and kind in ("heading", "paragraph") else None))
            at = e
    if text[at:limit].strip():
        blocks.append(Block(at, limit, "back_matter"))
    ids = {e.ref_id for e in entries}
    citations = [Citation(s, e, a.get("ref_id") if a.get("ref_id") in ids else None) for (s, e), a in spans("bibref")]
    return Paper(str(record["corpusid"]), text, blocks, headings, citations, entries, Metadata())
