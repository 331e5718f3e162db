"""The tables of desk.sqlite. To change them, add a script at the end."""

_BATCHES = """
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, created TEXT NOT NULL,
    report TEXT NOT NULL, size INTEGER NOT NULL, state TEXT NOT NULL DEFAULT 'working',
    done INTEGER NOT NULL DEFAULT 0, scored INTEGER NOT NULL DEFAULT 0, rate REAL, problem TEXT,
    library_revision INTEGER
);
CREATE TABLE posts (
    batch INTEGER NOT NULL, row INTEGER NOT NULL, text TEXT NOT NULL, id TEXT, author TEXT,
    date TEXT, link TEXT, reach INTEGER, extra TEXT NOT NULL,
    digest TEXT NOT NULL, -- Of the text, which is scored once.
    identity TEXT NOT NULL, -- The same for one post in two files.
    PRIMARY KEY (batch, row)
);
CREATE INDEX posts_by_digest ON posts (digest, batch, identity, date);
CREATE TABLE results (
    digest TEXT PRIMARY KEY, models TEXT NOT NULL, language TEXT NOT NULL, ranker TEXT NOT NULL,
    score REAL NOT NULL, truncated INTEGER NOT NULL, folded TEXT NOT NULL,
    matches TEXT NOT NULL, library_revision INTEGER NOT NULL
);
CREATE TABLE vectors (
    digest TEXT NOT NULL, kind TEXT NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (digest, kind)
);
CREATE TABLE members (
    number INTEGER PRIMARY KEY AUTOINCREMENT, digest TEXT NOT NULL UNIQUE, wording TEXT NOT NULL,
    claim_group TEXT NOT NULL
);
CREATE INDEX members_by_wording ON members (wording);
CREATE INDEX members_by_group ON members (claim_group)
"""

_DECISIONS = """
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL,
    claim_group TEXT, regroups INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE changes (
    step INTEGER NOT NULL, subject TEXT NOT NULL, field TEXT NOT NULL, before TEXT, after TEXT
);
CREATE INDEX changes_by_step ON changes (step);
CREATE INDEX changes_by_subject ON changes (subject, field, step);
CREATE TABLE facts (
    subject TEXT NOT NULL, field TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (subject, field)
)
"""

MIGRATIONS = (_BATCHES, _DECISIONS)
