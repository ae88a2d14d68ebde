"""python -m tests.benchmarks.cranfield FOLDER measures `helpers` on the Cranfield collection."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from helpers import fit_eta, log_scores, ranks

ETAS = [0, 1, 10, 50, 100, 200, 500, 1000, 2000, 10_000]
SHUFFLES = 100


def words(text):
    return Counter(re.findall(r"[a-z]+", text.lower()))


def read(folder):
    """The abstracts by number, and each query with the numbers of those relevant to it."""
    documents = ElementTree.fromstring(f"<all>{(folder / 'cran.all.1400.xml').read_text()}</all>")
    abstracts = {int(doc.findtext("docno")): words(doc.findtext("text")) for doc in documents}
    relevant = defaultdict(set)
    for query, _, abstract, grade in np.loadtxt(folder / "cranqrel.trec.txt", dtype=int):
        if grade > 0:
            relevant[query].add(abstract)
    # The judgements name a query by its place in the file, and not by its <num>.
    topics = enumerate(ElementTree.parse(folder / "cran.qry.xml").getroot(), start=1)
    return abstracts, [(words(topic.findtext("title")), relevant[place]) for place, topic in topics]


def average_precision(scores, is_relevant, rng):
    """The mean over random orders of tied abstracts."""
    orders = np.argsort(ranks(scores) + rng.random((SHUFFLES, len(scores))))
    hits = is_relevant[orders]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(scores) + 1)
    return precisions[hits].mean()


def measure(folder):
    abstracts, queries = read(folder)
    numbers = [number for number, bag in abstracts.items() if bag]  # two are empty
    vocabulary = sorted(set().union(*abstracts.values()))
    library = np.array([[abstracts[number][word] for word in vocabulary] for number in numbers])
    fitted = fit_eta(library)
    etas = sorted([*ETAS, fitted])

    rng = np.random.default_rng(0)
    precisions, by_chance, all_vetoed = [], [], 0
    for bag, relevant in queries:
        query = [bag[word] for word in vocabulary]  # which drops a word that no abstract has
        scores = log_scores(query, library, etas)
        is_relevant = np.isin(numbers, list(relevant))
        precisions.append([average_precision(row, is_relevant, rng) for row in scores])
        by_chance.append(average_precision(np.zeros(len(numbers)), is_relevant, rng))
        all_vetoed += np.isneginf(scores[0]).all()

    with_unknown = sum(bool(bag.keys() - vocabulary) for bag, _ in queries)
    print(f"{len(numbers)} abstracts, {len(vocabulary)} words, {len(queries)} queries.")
    print(f"{with_unknown} queries have a word that no abstract has.")
    print(f"The MLE vetoes every abstract for {all_vetoed} queries.")
    print(f"The fitted η is {fitted:.0f}. Chance is {np.mean(by_chance):.3f}.\n")
    print("| η | mAP |\n|--:|--:|")
    for eta, precision in zip(etas, np.mean(precisions, axis=0), strict=True):
        print(f"| {eta:.0f} | {precision:.3f} |")


if __name__ == "__main__":
    [folder] = sys.argv[1:]
    measure(Path(folder))
