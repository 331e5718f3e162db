"""The names under which the desk's variants are saved, and the sizes of their trials."""

from claimdesk.datasets.streams import TEST_STREAMS

NOT_TUNED, NOT_GRADED = "no fine-tuning", "no fine-tuning or grades"
NO_WORDS, NO_MEANING, NO_VERIFIER = "no word search", "no search by meaning", "no verifier"
NO_ADJUSTMENT, NO_JUDGES, NO_LIMITS = "no adjustment", "no judges", "no limits"
NO_SECOND_READING = "no second reading"
NO_CROWD, NO_DATES, NO_COPIES = "no background", "no dates", "no rule for copies"
NO_SPELLING, NO_ASSERTION = "no spelling", "no estimate of assertion"
NO_STREAM_TUNING, NO_REVERSE = "no tuning on streams", "no reading in reverse"
NO_RULES_APART, NO_BRIDGE = "no rules that part posts", "no shortcut between languages"
NO_QUESTIONS = "no rule for questions"
SAME_DATA = "Claimdesk on the paper's tweets"
FROM_GRADES, FROM_PEOPLE = "Claimdesk from grades", "Claimdesk from people's labels"
"""These three have no fine-tuning. Beside the paper's runs, the name shows whose they are."""

THE_DESK = "the desk as it ships, with its default models"
LANGUAGES = {"en": "English", "ar": "Arabic"}
STREAMS = {name.partition("-")[0]: name for name in TEST_STREAMS}
"""Each language's test stream."""

UNMARKED, RIGHT, WRONG = 0, 1, 2
"""A post's place, in the trials of what is marked as checked."""

TOP, BATCH = 30, 300
"""The top is the same share of the test posts as 30 are of a batch of 300."""

TIMED_CLAIMS = 500
"""The size of the library in which each search is timed."""
