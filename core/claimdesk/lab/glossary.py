"""The lab's terms in plain words, for the place where a reader first meets each."""

import re
from collections.abc import Iterable

# Each term, the pattern by which a text uses it, and its meaning.
_TERMS = (
    (
        "Beyond noise",
        r"noise",
        "too large to be the luck of which posts were tested (its 95% interval excludes zero).",
    ),
    (
        "Grades",
        r"\bgrades\b",
        "a language model's marks, 0 to 4, for how much a desk wants a post.",
    ),
    ("Fine-tuning", r"fine-tun", "training a ready-made language model further, on this task."),
    ("Verifier", r"verifier", "a second model that reads the post beside the fact-check."),
    (
        "Word search",
        r"word search",
        "finds fact-checks that share words or spelling with the post.",
    ),
    ("Search by meaning", r"by meaning", "finds fact-checks that say the same in other words."),
    ("Adjustment", r"adjustment", "a correction to the score, learnt on other streams."),
    ("Second reading", r"second reading", "a larger model scores the likelier Arabic posts again."),
    ("Judges", r"judges|judging", "models that ask whether one fact-check settles two texts."),
    ("Background", r"background", "the posts near this one; what they all share counts less."),
    ("Rule for copies", r"rule for copies", "posts with the same words join, with no model."),
    ("Tuning on streams", r"tuning on streams", "the verifier's last training, on other streams."),
    ("Reading in reverse", r"in reverse", "the verifier reads a pair the other way round too."),
    ("Grouping by spelling", r"by spelling", "posts are near by their letters as well as meaning."),
    ("Estimate of assertion", r"assertion", "how far a post states a fact, and not an opinion."),
    ("Rules that part posts", r"part posts", "another number or event, or a further claim."),
    ("Shortcut to Arabic", r"shortcut", "most English posts skip the Arabic fact-checks."),
    ("Rule for questions", r"for questions", "“Is it true that…?” is read as what it asks about."),
    ("Limits", r"the limits", "rules that withhold a verdict where the check leaves a gap."),
    (
        "Pair",
        r"(grouped|true|right) pairs",
        "two posts; a true pair makes one claim.",
    ),
    ("Average precision", r"average precision", "1 if all posts worth checking come first."),
    ("Encoder", r"encoder", "a model that turns a text into numbers for its meaning."),
    ("Linear head", r"linear head", "a weighted sum of an encoder's numbers."),
    ("Default ranker", r"default ranker", "the scorer that the desk uses every day."),
    ("Benchmark head", r"benchmark head", "the desk's scorer for CheckThat!'s own question."),
    ("CheckThat!", r"CheckThat!", "the yearly contest that the paper entered."),
    ("MAP", r"\bMAP\b(?!@)", "mean average precision; 1 if all posts worth checking come first."),
    (
        "MAP@5",
        r"MAP@\d",
        "1 if the right fact-check is always first, ½ if second, 0 if not in the first five.",
    ),
    ("P@30", r"\bP@\d", "the share of the top 30 posts that are worth checking."),
    ("BERT", r"BERT", "a large language model that reads each word in its context."),
    ("GloVe", r"GloVe", "one fixed list of numbers for each word."),
    ("AraVec", r"AraVec", "one fixed list of numbers for each Arabic word."),
    ("Sentence-transformer", r"sentence-transformer", "an encoder trained to compare sentences."),
    ("Embedding", r"embedding", "the numbers that stand for a post's meaning."),
    ("Layer", r"\blayers?\b", "one of the stages in which a model reads a text."),
    ("Ensemble", r"ensemble", "three models whose scores are averaged."),
    ("Counts of grammar", r"grammar", "how often a post has each kind of word and of link."),
    ("POS", r"\bPOS\b|parts of speech", "parts of speech, such as noun, verb and number."),
    (
        "Dependency pair",
        r"dependenc",
        "a kind of word with its role, such as a number that counts something. A triplet adds the "
        "kind of word that it hangs on.",
    ),
    ("Entities", r"entities", "names of people, places and bodies, and dates and amounts."),
    ("Stop words", r"stop words", "very common words, such as “the” and “of”."),
    ("Histogram", r"histogram", "a post's counts of one kind, side by side."),
    (
        "Pooling",
        r"pooling|\bCLS\b",
        "making one list of numbers from those of all the words: their mean, their maximum (MAX), "
        "or that of a marker at the start (CLS).",
    ),
    ("KD-tree", r"KD-tree", "finds the nearest claims by straight-line distance."),
    ("Cosine", r"cosine", "finds the nearest claims by the angle between two texts' numbers."),
    ("SVM", r"\bSVM", "the classifier that turns the paper's features into a score."),
    ("C and gamma", r"gamma", "settings for how closely an SVM follows its training tweets."),
    ("PCA", r"\bPCA\b", "keeps the directions in which posts differ most."),
    ("Dev split", r"\bdev\b", "tweets set aside to choose a model's settings; 131 in English."),
    ("Cross-validation", r"cross-validat", "choosing a model's settings on many splits together."),
    ("Precision", r"^precision", "the share of the posts read so far that are worth checking."),
    ("Stand-in", r"stand-in", "another model than the paper's, with which this was measured."),
)


class Glossary:
    """Remembers what it has explained."""

    def __init__(self) -> None:
        self._waiting = list(_TERMS)

    def new_in(self, texts: Iterable[str]) -> dict[str, str]:
        """The meanings of the terms that these texts are the first to use, in their order."""
        text, found = "\n".join(texts), []
        for term in list(self._waiting):
            if use := re.search(term[1], text, re.IGNORECASE | re.MULTILINE):
                self._waiting.remove(term)
                found.append((use.start(), term[0], term[2]))
        return {name: meaning for _, name, meaning in sorted(found)}
