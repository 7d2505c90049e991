import hashlib

import msgspec

from paperlode.paper import Paper


def content_hash(paper: Paper) -> str:
    """A hash of the text and its annotations. The id and the metadata play no part."""
    content = msgspec.msgpack.encode((paper.text, paper.blocks, paper.headings, paper.citations, paper.entries))
    return hashlib.sha256(content).hexdigest()[:32]
