"""The parsers' tags in plain words."""

_KINDS = {
    "ADJ": "adjective",
    "ADP": "preposition",
    "ADV": "adverb",
    "AUX": "helping verb",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "exclamation",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "conjunction",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}
_ENTITIES = {
    "CARDINAL": "count",
    "DATE": "date",
    "FAC": "building or road",
    "GPE": "country or city",
    "LOC": "place",
    "MISC": "other name",
    "MONEY": "money",
    "NORP": "nationality or group",
    "ORDINAL": "first, second…",
    "ORG": "organisation",
    "PER": "person",
    "PERSON": "person",
    "TIME": "time",
}
# spaCy's English labels, and those of Universal Dependencies, which Stanza gives.
_ROLES = {
    "acl": "describing clause",
    "acomp": "complement",
    "advcl": "side clause",
    "advmod": "how or when",
    "agent": "doer",
    "amod": "describer",
    "appos": "restatement",
    "attr": "what it is",
    "aux": "helper",
    "auxpass": "passive helper",
    "case": "marker",
    "cc": "joiner",
    "ccomp": "reported clause",
    "compound": "compound part",
    "conj": "list item",
    "cop": "linking verb",
    "csubj": "subject clause",
    "csubjpass": "passive subject clause",
    "dative": "receiver",
    "dep": "unclear link",
    "det": "pointer",
    "discourse": "aside",
    "dobj": "object",
    "expl": "filler",
    "fixed": "set phrase part",
    "flat": "name part",
    "intj": "aside",
    "iobj": "receiver",
    "mark": "clause opener",
    "meta": "note",
    "neg": "negation",
    "nmod": "qualifier",
    "npadvmod": "time or measure",
    "nsubj": "subject",
    "nsubjpass": "passive subject",
    "nummod": "quantity",
    "obj": "object",
    "obl": "circumstance",
    "oprd": "object's complement",
    "parataxis": "added clause",
    "pcomp": "clause after a preposition",
    "pobj": "preposition's object",
    "poss": "owner",
    "preconj": "first joiner",
    "predet": "pointer",
    "prep": "preposition",
    "prt": "verb particle",
    "punct": "punctuation",
    "quantmod": "about how many",
    "relcl": "relative clause",
    "root": "main word",
    "xcomp": "completing verb",
}


def kind_name(pos: str) -> str:
    return _KINDS.get(pos, pos)


def role_name(relation: str) -> str:
    """A subtype, such as "nmod:poss", is named as its type."""
    return _ROLES.get(relation.lower().partition(":")[0], relation)


def feature_name(kind: str, feature: str) -> str:
    """For a histogram's bar: "NUM nummod" is "number as quantity"."""
    if kind == "entities":
        return _ENTITIES.get(feature, feature)
    pos, _, relation = feature.partition(" ")
    return f"{kind_name(pos)} as {role_name(relation)}" if relation else kind_name(pos)
