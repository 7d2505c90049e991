"""What is known of a word before any label is seen: its company in papers, and what two language models make of it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd
from transformers import AutoModel, AutoTokenizer

from paperlode.text.tokens import tokenize

MEANING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SPELLING_MODEL = "google-bert/bert-base-cased"
MIN_PAPERS = 4
LONGEST_WORD = 24
NEIGHBOUR_WORDS, TOPIC_WORDS = 2_000, 12_000
COMPANY_SIZE, MEANING_SIZE, SPELLING_SIZE = 61, 48, 32

Vectors = NDArray[np.float32]


def learn_word_vectors(texts: Iterable[str]) -> tuple[list[str], Vectors]:
    """The words that several papers use, commonest first, with a vector of about unit variance for each."""
    words, stream, papers, counts = _count_words(texts)
    papers_of = dict(zip(words, papers, strict=True))
    lower_case_papers = np.array([papers_of.get(word.lower(), 0) for word in words])
    frequencies = (np.log1p([papers, lower_case_papers, counts / papers]).T / 2).astype(np.float32)
    parts: list[Vectors] = [_company(stream, len(words)), _meaning(words), _spelling(words), frequencies]
    return words, np.hstack(parts).astype(np.float32)


def _count_words(texts: Iterable[str]) -> tuple[list[str], NDArray[np.int32], NDArray[np.intp], NDArray[np.intp]]:
    """The vocabulary, the texts as one run of indices into it, and each word's number of papers and of uses."""
    index: dict[str, int] = defaultdict(count().__next__)
    runs = []
    for text in texts:
        tokens = tokenize(text)
        edges = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
        runs.append(np.array([index[text[start:end]] for start, end in edges], np.int32))
    words, stream = list(index), np.concatenate(runs)
    papers, counts = np.bincount(np.concatenate([np.unique(run) for run in runs])), np.bincount(stream)
    kept = [i for i in np.argsort(-papers, kind="stable") if papers[i] >= MIN_PAPERS and _is_word(words[i])]
    rank = np.full(len(words), len(kept), np.int32)
    rank[kept] = np.arange(len(kept))
    return [words[i] for i in kept], rank[stream], papers[kept], counts[kept]


def _is_word(word: str) -> bool:
    return len(word) <= (4 if word.isdecimal() else LONGEST_WORD) and word.isprintable()


def _company(stream: NDArray[np.int32], size: int) -> Vectors:
    """Factorise the positive mutual information of words with their direct neighbours and with words nearby."""

    def pairs(offset: int, columns: int) -> sparse.csr_array:
        others = np.roll(stream, offset)
        kept = (stream < size) & (others < min(columns, size))
        return sparse.csr_array((np.ones(kept.sum(), np.float32), (stream[kept], others[kept])), (size, columns))

    nearby = sum(pairs(offset, TOPIC_WORDS) for offset in (-6, -4, -3, -2, -1, 1, 2, 3, 4, 6))
    blocks = [_information(pairs(offset, NEIGHBOUR_WORDS)) for offset in (-2, -1, 1, 2)] + [_information(nearby) / 2]
    table = sparse.hstack(blocks, format="csr")
    table = sparse.diags_array(1 / (sparse.linalg.norm(table, axis=1) + 1e-3)) @ table
    left, strengths, _ = randomized_svd(table, COMPANY_SIZE, n_iter=3, random_state=0)
    return _standardise(left * np.sqrt(strengths))


def _information(counts: sparse.csr_array) -> sparse.csr_array:
    rows, columns, cells = counts.sum(1), counts.sum(0) ** 0.75, counts.tocoo()
    cells.data = np.maximum(np.log(cells.data * columns.sum() / (rows[cells.row] * columns[cells.col])), 0)
    cells.eliminate_zeros()
    return cells.tocsr()


def _meaning(words: list[str]) -> Vectors:
    tokenizer, model = AutoTokenizer.from_pretrained(MEANING_MODEL), AutoModel.from_pretrained(MEANING_MODEL)
    distinct, of_word = np.unique([word.lower() for word in words], return_inverse=True)
    pieces = tokenizer(distinct.tolist())["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.zeros((len(distinct), model.config.hidden_size), np.float32)
    with torch.inference_mode(), torch.autocast("cpu"):
        for length in np.unique(lengths):
            equally_long = np.flatnonzero(lengths == length)
            for batch in np.array_split(equally_long, len(equally_long) // 256 + 1):
                states = model(torch.tensor([pieces[i] for i in batch])).last_hidden_state
                vectors[batch] = states.float().mean(1).numpy()
    return _standardise(PCA(MEANING_SIZE, random_state=0).fit_transform(vectors))[of_word]


def _spelling(words: list[str]) -> Vectors:
    table = AutoModel.from_pretrained(SPELLING_MODEL).get_input_embeddings().weight.detach().numpy()
    pieces = AutoTokenizer.from_pretrained(SPELLING_MODEL)(words, add_special_tokens=False)["input_ids"]
    vectors = np.array([table[ids or [0]].mean(0) for ids in pieces])
    return _standardise(PCA(SPELLING_SIZE, random_state=0).fit_transform(vectors))


def _standardise(vectors: Vectors) -> Vectors:
    centred = vectors - vectors.mean(0)
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    return np.asarray(centred / (lengths + 1e-6) * np.sqrt(vectors.shape[1]), np.float32)
