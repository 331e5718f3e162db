import json

import pytest

from claimdesk import paste_posts, read_fact_checks, read_posts

PLAIN = "The Orrin dam could fail this spring"
COLOURED = "\x1b[1;32mThe Orrin\x1b[0m \x1b[01;31m\x1b[Kdam\x1b[m\x1b[K could fail this spring"
MESSAGE = {"id": 1, "type": "message", "from": "Ana", "text": COLOURED}
FILES = {
    "a sheet": f"id,text\n1,{COLOURED}\n",
    "JSON Lines": json.dumps({"text": COLOURED}),
    "WhatsApp": f"13/03/2026, 09:15 - Ana: {COLOURED}\n",
    "Telegram": json.dumps({"name": "News", "type": "public_channel", "messages": [MESSAGE]}),
    "captions": f"1\n00:00:01,000 --> 00:00:03,000\n{COLOURED}\n",
}


@pytest.mark.parametrize("kind", FILES)
def test_a_terminals_colours_are_dropped_from_posts(kind):
    assert [post.text for post in read_posts(FILES[kind].encode())] == [PLAIN]


def test_they_are_dropped_from_a_paste_and_from_fact_checks():
    assert paste_posts(COLOURED)[0].text == PLAIN
    (check,) = read_fact_checks(f"claim,verdict\n{COLOURED},\x1b[31mFalse\x1b[0m\n".encode()).checks
    assert (check.claim, check.verdict) == (PLAIN, "False")
