"""Google's Fact Check Tools API. The key travels in a header and is never printed."""

import http.client
import os
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from claimdesk.errors import DownloadError, InputError
from claimdesk.files import limits
from claimdesk.formats.factchecks import FactChecks, fact_checks_in
from claimdesk.formats.tables.json_values import dig, objects, parse_json
from claimdesk.formats.tables.table import Report
from claimdesk.progress import Progress, silent
from claimdesk.sources.downloads import open_url

KEY_SETTING = "CLAIMDESK_GOOGLE_API_KEY"
_ENDPOINT = "https://factchecktools.googleapis.com/v1alpha1/claims:search"
_PAGE_SIZE = 100
_WAITS = (0.5, 1, 2, 4)
_LONGEST_WAIT = 60


@dataclass(frozen=True)
class GoogleSearch:
    query: str = ""
    site: str = ""
    language: str = ""
    max_age_days: int | None = None
    limit: int = 1000
    """Paging stops once this many claims have come."""


def search_google(
    search: GoogleSearch, key: str | None = None, progress: Progress = silent
) -> FactChecks:
    key = (key or os.environ.get(KEY_SETTING, "")).strip()
    if not (key.isascii() and key.isprintable() and key):
        raise InputError(
            f"Google's API needs a key. Create one in Google Cloud and set {KEY_SETTING}."
        )
    if not (search.query or search.site):
        raise InputError("Say what to search for: --query, or --site for one publisher.")
    report = Report(
        f"google:{search.query or search.site}", "Google Fact Check replies", unit="page"
    )
    return fact_checks_in(enumerate(_pages(search, key, report, progress), start=1), report)


def _pages(search: GoogleSearch, key: str, report: Report, progress: Progress) -> Iterator[Any]:
    fixed = {
        "query": search.query,
        "reviewPublisherSiteFilter": search.site,
        "languageCode": search.language,
        "maxAgeDays": search.max_age_days,
        "pageSize": min(_PAGE_SIZE, search.limit),
    }
    endpoint = os.environ.get("CLAIMDESK_GOOGLE_URL", _ENDPOINT)
    token, used, count = "", set(), 0
    for _ in range(search.limit):
        parameters = {
            name: value for name, value in (fixed | {"pageToken": token}).items() if value
        }
        try:
            page = _get(f"{endpoint}?{urlencode(parameters)}", key)
        except DownloadError as error:
            if not count:
                raise
            report.warn(f"Stopped after {count:,} claims, which were kept. {error}")
            return
        if claims := objects(dig(page, "claims"))[: search.limit - count]:
            count += len(claims)
            yield {"claims": claims}
        progress("Searching Google's fact-checks", count, 0)
        used.add(token)
        token = str(dig(page, "nextPageToken") or "")
        if token in used:
            return
        if count >= search.limit:
            break
    report.warn(f"Stopped at {count:,} claims, and there are more (--limit).")


def _get(url: str, key: str) -> Any:
    request = urllib.request.Request(url)
    request.add_unredirected_header("X-Goog-Api-Key", key)
    for wait in (*_WAITS, None):
        try:
            with open_url(request) as reply:
                return parse_json(reply.read(limits.LINE_BYTES).decode())
        except urllib.error.HTTPError as error:
            with error:
                problem = _explained(error, key)
            if error.code != http.client.TOO_MANY_REQUESTS and error.code < 500:
                break
            asked = error.headers.get("Retry-After", "")
            wait = wait and max(wait, min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else 0)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = getattr(error, "reason", error)
            problem = (
                f"Google's API gave no usable answer ({cause}). Check the connection and try again."
            )
        if wait:
            time.sleep(wait)
    raise DownloadError(problem.replace(key, "[key]"))


def _explained(error: urllib.error.HTTPError, key: str) -> str:
    try:
        body = parse_json(error.read(limits.MEGABYTE).decode())
    except (OSError, ValueError, http.client.HTTPException):
        body = {}
    reason = dig(body, "error.details.reason", "error.status") or error.reason
    message = str(dig(body, "error.message") or "").replace(key, "[key]")[:200]
    if reason == "SERVICE_DISABLED":
        advice = "Switch on the Fact Check Tools API for the key's project."
    elif error.code in (400, 401, 403):
        advice = f"Check the search and the key in {KEY_SETTING}."
    else:
        advice = "Try again later."
    return " ".join(f"Google's API refused ({error.code} {reason}). {message} {advice}".split())
