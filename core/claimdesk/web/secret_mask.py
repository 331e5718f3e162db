"""Keeping the tokens in a source's address out of all that is stored from it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import urlsplit

from claimdesk.records import FactCheck, Media, Post
from claimdesk.store.sources import Position
from claimdesk.text.address_secrets import (
    link_without,
    path_secrets,
    possible_secrets,
    query_secrets,
    stand_in,
    with_query_hidden,
)

_SHORTEST_IN_TEXT = 8
"""A shorter value could be a word or a number of the post's own."""
_LINK = re.compile(r"https?://\S+")


@dataclass(frozen=True)
class SecretMask:
    secrets: list[str]
    address: str = ""

    @classmethod
    def of(cls, address: str) -> Self:
        parts = urlsplit(address)
        secrets = [*path_secrets(parts.path), *query_secrets(parts.query)]
        if parts.password:
            secrets.append(parts.password)
        return cls(secrets, address)

    def over_position(self, position: Position) -> Position:
        """It may hold the address of a next page. `lifted` gives it back."""
        return _replaced(position, self._pairs())

    def lifted(self, position: Position) -> Position:
        return _replaced(position, ((new, old) for old, new in reversed(self._pairs())))

    def over_text(self, text: str) -> str:
        for secret in self.secrets:
            if len(secret) >= _SHORTEST_IN_TEXT and not secret.isalpha():
                text = text.replace(secret, stand_in(secret))
        return _LINK.sub(lambda found: self._over_own_link(found[0]), text)

    def _over_own_link(self, link: str) -> str:
        """A plain word is a secret only on the source's server, in the place that it has there."""
        own = urlsplit(self.address)
        if not own.hostname or own.hostname not in link.split("/")[2].lower():
            return link
        # Links may need a value that is only possibly secret, so it goes only with the whole query.
        link = link.replace(f"?{own.query}", f"?{with_query_hidden(own.query)}")
        for secret in map(re.escape, self.secrets):
            for before, word in re.findall(rf"([\w.-]+[/=:])({secret})\b", self.address):
                link = re.sub(rf"(?<={re.escape(before)}){secret}\b", stand_in(word), link)
        return link

    def over_post(self, post: Post) -> Post:
        return replace(
            post,
            text=self.over_text(post.text),
            id=post.id and (self._link(post.id) or self.over_text(post.id)),
            author=post.author and self.over_text(post.author),
            link=self._link(post.link),
            media=tuple(replace(each, name=self._name(each)) for each in post.media),
        )

    def _name(self, media: Media) -> str:
        return (self._link(media.name) or "") if media.kind == "address" else media.name

    def over_check(self, check: FactCheck) -> FactCheck:
        return replace(check, id=self._link(check.id), url=self._link(check.url))

    def _link(self, link: str | None) -> str | None:
        kept = link and link_without(link, self.secrets.__contains__)
        return kept and self.over_text(kept)

    def _pairs(self) -> list[tuple[str, str]]:
        """Each secret as it is in a position's JSON, and as it is stored."""
        possible = possible_secrets(urlsplit(self.address).query)
        return [
            (f"{sign}{json.dumps(secret)[1:-1]}", f"{sign}{stand_in(secret)}")
            for secret in dict.fromkeys([*self.secrets, *possible])
            for sign in "=/:?&"
        ]


def _replaced(position: Position, pairs: Iterable[tuple[str, str]]) -> Position:
    text = json.dumps(position)
    for old, new in pairs:
        text = text.replace(old, new)
    return dict(json.loads(text))
