"""How the MLE ranks, and what smoothing changes."""

from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..retrieval import log_scores
from ..search import Ranking
from ..sweep import tone_margins
from ..text import decimal, listing, name, plural, tex, tex_from_log
from .library import bins, names, tones


def order(ranking: Ranking) -> str:
    """Such as 'a > b = c', with gaps marked in a large library."""
    images = ranking.in_order(ranking.shown)
    words = [name(ranking.search.names[images[0]])]
    for place, (before, image) in enumerate(pairwise(images), start=1):
        sign = "=" if ranking.ranks[before] == ranking.ranks[image] else ">"
        skips = len(images) < len(ranking.ranks) and place == len(images) // 2
        words += ["…" if skips else sign, name(ranking.search.names[image])]
    return " ".join(words)


def ties(ranking: Ranking) -> str:
    sentences = []
    if (zeros := int(ranking.vetoed.sum())) > 1:
        sentences.append(f"The {zeros:,} zero scores are a tie: their order means nothing.")
    shared, sizes = np.unique(ranking.ranks[~ranking.vetoed], return_counts=True)
    if (sizes > 1).any():
        rank = shared[sizes > 1][0]
        sentences.append(
            f"The images {names(ranking.search, ranking.ranks == rank)} tie exactly, "
            f"and share rank {rank}."
        )
    if (more := int((sizes > 1).sum()) - 1) > 0:
        sentences.append(f"Lower ranks hold {plural(more, 'more tie')}.")
    return " ".join(sentences)


def underflow(by_mle: Ranking, probabilities: Floats) -> str:
    """What becomes of the query's probability when it is computed from counts."""
    lost = int(((probabilities == 0) & ~by_mle.vetoed).sum())
    if not lost:
        return (
            r"Counts as exponents would underflow once $P(Q \mid \mathbf{u})$ fell below about "
            "$10^{-324}$; here no positive score is lost that way."
        )
    best = np.where(probabilities == 0, by_mle.log_scores, -np.inf).max()
    positive = int((~by_mle.vetoed).sum())
    which = (
        "every positive score"
        if lost == positive
        else f"{lost:,} of the {positive:,} positive scores"
    )
    return (
        f"With counts as exponents, {which} would **underflow** to zero: the "
        f"largest such probability is ${tex_from_log(best * by_mle.search.query.sum())}$, and a "
        "float holds nothing below about $10^{-324}$. That is why the exponents are $q_k$."
    )


def mle_verdict(by_mle: Ranking) -> str:
    search, vetoed = by_mle.search, by_mle.vetoed
    like, unlike = tones(search)
    alike, struck = int(search.alike.sum()), int((vetoed & search.alike).sum())
    if len(vetoed) == 1:
        return (
            "The library has one image, so there is nothing to rank. "
            f"Its MLE score is {decimal(by_mle.scores[0])}."
        )
    if vetoed.all():
        return "**The MLE fails completely.** Every score is zero, so it gives no ranking at all."
    if not _pairs(by_mle):
        one_tone = (
            f"All the library’s images are {like if alike else unlike}, so tone sets no order"
        )
        if vetoed.any():
            return f"{one_tone}. Under the MLE, {_share(by_mle)} zero because of an empty bin."
        return f"**The MLE does not fail here:** no score is zero. {one_tone} to test it against."
    if not by_mle.misplaced_pairs:
        return (
            f"**The MLE does not fail here.** The query is {like}, "
            f"and every {like} image ranks above every {unlike} one."
        )
    if not struck:
        return (
            f"**No empty bin misleads the MLE here:** the query is {like}, and no {like} image "
            "scores zero. The score compares whole histograms, not tones, "
            f"and {_misplaced(by_mle)}."
        )
    if struck == alike and not vetoed[~search.alike].any():
        return (
            f"**The MLE ranking fails.** The query is {like}, yet every {like} image scores "
            f"exactly zero and ranks below every {unlike} one. The cause is an empty bin: "
            "one estimate of zero wipes out the whole product."
        )
    which = (
        f"every {like} image" if struck == alike else f"{struck:,} of the {alike:,} {like} images"
    )
    return (
        f"**The MLE fails for {which}.** The query is "
        f"{like}, yet an empty bin makes the score zero, and {_misplaced(by_mle)}."
    )


def diagnosis(by_mle: Ranking, log_terms: Floats) -> str:
    search, vetoed = by_mle.search, by_mle.vetoed
    if not vetoed.any():
        return "Here no image is empty in a bin that the query uses, so none is vetoed."
    vetoes = np.isneginf(log_terms)
    guilty = vetoes.sum(axis=0) > 0
    pixels, total = search.query[guilty].sum(), search.query.sum()
    text = (
        f"Here the veto strikes {names(search, vetoed)}. It comes from {bins(guilty)}, "
        f"where the query has {pixels:,} of its {total:,} pixels ({pixels / total:.2%})."
    )
    if search.lacking.any():
        return f"{text} The whole library lacks {bins(search.lacking)}."
    # Move one pixel from each image's fullest bin into each bin that vetoes it.
    nudged = search.counts + vetoes
    nudged[np.arange(len(nudged)), nudged.argmax(axis=-1)] -= vetoes.sum(axis=-1)
    if (nudged < 0).any():
        return text
    scores = np.exp(log_scores(search.query, nudged))
    best = int(np.argmax(np.where(vetoed, scores, -1)))
    text += (
        f" Had just {plural(int(vetoes[best].sum()), 'pixel')} of {name(search.names[best])} "
        f"fallen there instead of in its fullest bin, it would score {decimal(scores[best])}"
    )
    if vetoed.all():
        return f"{text}."
    return f"{text}; the top score now is {decimal(by_mle.scores.max())}."


def smoothing_verdict(by_mle: Ranking, by_map: Ranking, eta: float) -> str:
    search, at_eta = by_map.search, rf"$\eta = {tex(eta, 6)}$"
    like, unlike = tones(search)
    if not search.is_comparable:
        return (
            f"**Smoothing cannot help.** The query lies wholly in {bins(search.lacking)}, "
            "which the library lacks, so every score stays zero."
        )
    over = ""
    if search.lacking.any():
        over = (
            f"The whole library lacks {bins(search.lacking)}, so smoothing leaves every score "
            "at zero. The comparison is over the other bins. "
        )
    if len(search.paths) == 1:
        return over + r"With one image, $\rho$ is its own MLE, so smoothing changes nothing."
    if eta == 0:
        return over + f"With {at_eta} the prior is flat, so the MAP is the MLE and nothing changes."
    moved = int((by_mle.ranks != by_map.ranks).sum())
    lifted = " No score is zero any more." if by_mle.vetoed.any() else ""
    if not moved:
        return f"{over}**Smoothing with {at_eta} does not change the order.**{lifted}"
    before, after = by_mle.misplaced_pairs, by_map.misplaced_pairs
    if (by_mle.vetoed & search.alike).any() and before and not after:
        return (
            f"{over}**Dirichlet smoothing rescues the ranking.** It adds {at_eta} virtual pixels "
            f"to each image, in the proportions of the whole library.{lifted} "
            f"Every {like} image now ranks above every {unlike} one."
        )
    text = (
        f"{over}**Smoothing with {at_eta} changes the rank of {plural(moved, 'image')}.**{lifted}"
    )
    if not _pairs(by_map):
        return f"{text} All the images have one tone, so tone cannot say which order is better."
    if before == after == 0:
        return f"{text} With or without it, every {like} image ranks above every {unlike} one."
    effect = "better" if after < before else "worse" if after > before else "no better"
    return (
        f"{text} Judged by tone the order is {effect}: {_misplaced(by_map)}, "
        f"against {before:,} under the MLE."
    )


def lifted_veto(by_mle: Ranking, by_map: Ranking, q: Floats, u_map: Floats) -> str:
    """What smoothing does to the best of the images that the MLE vetoed."""
    search, lifted = by_map.search, by_mle.vetoed & ~by_map.vetoed
    if not lifted.any():
        return ""
    image = int(np.argmax(np.where(lifted, by_map.log_scores, -np.inf)))
    k = int(np.argmax(q * (search.counts[image] == 0)))
    if u_map[image, k] == 0:  # too small for a float
        return ""
    term = tex(q[k] * np.log(u_map[image, k]), 2)
    return (
        f"Bin {k + 1} of {name(search.names[image])} had probability 0 and now has "
        f"{decimal(u_map[image, k])}. Its term $q_k \\log u_k$ is ${term}$ "
        r"instead of $-\infty$, so the image is judged on all its bins: "
        f"it scores {decimal(by_map.scores[image])}, at rank {by_map.ranks[image]}."
    )


def strength(by_mle: Ranking, etas: Floats, eta: float) -> str:
    """Which eta holds the two tones furthest apart."""
    search = by_mle.search
    if not _pairs(by_mle) or not search.is_comparable:
        return ""
    like, unlike = tones(search)
    margins = tone_margins(search, etas)
    span = rf"from $\eta = {tex(etas[0], 1)}$ to ${tex(etas[-1], 1)}$"
    if margins.max() <= 0:
        return f"Nowhere in the sweep {span} is every {like} image ahead of every {unlike} one."
    widest = int(np.argmax(margins))
    where = rf"near $\eta = {tex(float(f'{etas[widest]:.1g}'))}$"
    where = where if widest else r"at the smallest $\eta$"
    at_eta = tex(float(tone_margins(search, eta)), 3)
    return (
        f"In the sweep {span}, the lowest {like} score leads the highest {unlike} one "
        f"{'throughout' if margins.min() > 0 else 'only part of the way'}. That margin is widest, "
        rf"${tex(margins.max(), 3)}$, {where}; it is ${at_eta}$ at "
        rf"$\eta = {tex(eta, 6)}$, and it tends to zero as the scores merge."
    )


def flattery(by_mle: Ranking, by_map: Ranking) -> str:
    """What smoothing does for the worst image that had no veto."""
    worst = int(np.argmin(np.where(by_mle.vetoed, np.inf, by_mle.log_scores)))
    if by_mle.vetoed[worst] or by_map.scores[worst] < 1.1 * by_mle.scores[worst]:
        return ""
    return (
        f"Smoothing also lifts images that had no veto: {name(by_map.search.names[worst])} goes "
        f"from {decimal(by_mle.scores[worst])} to {decimal(by_map.scores[worst])}."
    )


def bad_etas(rankings: dict[float, Ranking]) -> str:
    """Which of a few values of eta leave images of the query's tone behind."""
    by_mle, search = rankings[0], rankings[0].search
    bad = {eta: r.misplaced_pairs for eta, r in rankings.items() if r.misplaced_pairs}
    if not bad or not search.is_comparable:
        return ""
    like, unlike = tones(search)
    counts = listing((rf"{count:,} at $\eta = {tex(eta, 6)}$" for eta, count in bad.items()), 9)
    text = (
        f"Count the pairs of a {like} and a {unlike} image in which the {like} one is not ahead. "
        f"Out of {_pairs(by_mle):,}, we find {counts}"
        + (", and none at the other values." if len(bad) < len(rankings) else ".")
    )
    tiny = min(eta for eta in rankings if eta)
    if tiny in bad and len(bad) < len(rankings) and (by_mle.vetoed & search.alike).any():
        text += (
            rf" So not every $\eta > 0$ is enough: at ${tex(tiny)}$ no score is zero, "
            "and the order is still wrong."
        )
    return text


def smoothed_query(plain: Ranking, smoothed: Ranking) -> str:
    moved = int((plain.ranks != smoothed.ranks).sum())
    best = int(np.argmin(plain.ranks))
    old, new = decimal(plain.scores[best]), decimal(smoothed.scores[best])
    change = f"stays at {old}" if old == new else f"goes from {old} to {new}"
    text = f"With the query smoothed, the score of {name(plain.search.names[best])} {change}"
    if not moved:
        return f"{text}, and the order stays the same."
    if len(set(smoothed.ranks)) < len(set(plain.ranks)):
        return f"{text}, and some scores come too close for a float to tell apart."
    if moved == 2 and (np.sort(plain.ranks) == np.sort(smoothed.ranks)).all():
        return f"{text}, and {names(plain.search, plain.ranks != smoothed.ranks)} swap places."
    return f"{text}, and the rank of {plural(moved, 'image')} changes: {order(smoothed)}."


def _pairs(ranking: Ranking) -> int:
    return int(ranking.search.alike.sum() * (~ranking.search.alike).sum())


def _misplaced(ranking: Ranking) -> str:
    like, unlike = tones(ranking.search)
    return (
        f"in {ranking.misplaced_pairs:,} of the {plural(_pairs(ranking), 'pair')} of a {like} "
        f"and a {unlike} image the {like} one is not ahead"
    )


def _share(ranking: Ranking) -> str:
    zeros = int(ranking.vetoed.sum())
    return f"{zeros:,} of the {len(ranking.vetoed):,} {'scores' if zeros == 1 else 'score'}"
