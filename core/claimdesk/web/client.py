"""HTTP for sources, alerts and downloads, with limits. No message names more than a host."""

import io
import logging
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from typing import IO, Any

import httpx
import orjson
import tenacity
import truststore

from claimdesk.errors import DownloadError, RefusedError, UnavailableError
from claimdesk.files.limits import MEGABYTE
from claimdesk.progress import Progress, silent
from claimdesk.web.private import Guard, public_addresses
from claimdesk.web.retry_after import asked_wait
from claimdesk.web.tunnel import NamedContext, proxy_for

TIMEOUT_SECONDS = 20
"""Of silence."""
_REDIRECTS = 5
_HEADERS = {"User-Agent": "Claimdesk (a fact-checking desk)", "Accept-Encoding": "gzip"}
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_STATUS_WORDS = {
    401: "wants a sign-in",
    403: "does not allow this request",
    404: "has nothing at this address",
    410: "says that this address is gone for good",
}

Receiving = Callable[[int, int], None]
"""Called with the bytes of a reply that have come, and those announced (0 if unknown)."""

# It logs each request's address, and a webhook's address is a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)


class RateLimitError(UnavailableError):
    """The server has had enough requests for now."""

    def __init__(self, message: str, seconds: float | None, body: bytes = b"") -> None:
        super().__init__(message, seconds)
        self.body = body


class NoAnswerError(UnavailableError):
    """The request may have been carried out, but no whole reply came."""


class StatusError(RefusedError):
    """A refusal, with the status and the body of its reply."""

    def __init__(self, host: str, status: int, body: bytes) -> None:
        super().__init__(f"{host} {_STATUS_WORDS.get(status, 'refused the request')} ({status}).")
        self.status = status
        self.body = body


@dataclass(frozen=True)
class Bounds:
    """Of one reply, once it is unpacked."""

    megabytes: int = 20
    seconds: float = 60


@dataclass(frozen=True)
class RetryPolicy:
    """How often a request is made, and for how long in all."""

    tries: int = 3
    tries_when_limited: int = 3
    seconds: float = 10

    def is_spent(self, state: tenacity.RetryCallState) -> bool:
        limited = isinstance(_failure(state), RateLimitError)
        if state.attempt_number >= (self.tries_when_limited if limited else self.tries):
            return True
        return (state.seconds_since_start or 0) + state.upcoming_sleep > self.seconds


USUAL_BOUNDS, USUAL_RETRIES = Bounds(), RetryPolicy()


@dataclass(frozen=True)
class Reply:
    url: str
    """After redirects."""
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_unchanged(self) -> bool:
        return self.status == HTTPStatus.NOT_MODIFIED

    @property
    def validators(self) -> dict[str, str]:
        """The headers with which to ask whether it has changed."""
        names = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
        given = {ask: self.headers.get(name, "") for ask, name in names.items()}
        return {ask: value for ask, value in given.items() if value and value.isascii()}

    def json(self) -> Any:
        try:
            return orjson.loads(self.body)
        except ValueError as error:
            host = httpx.URL(self.url).host
            raise DownloadError(f"{host} answered with something other than JSON.") from error


def _failure(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _next_wait(state: tenacity.RetryCallState) -> float:
    asked = getattr(_failure(state), "seconds", None) or 0
    return max(float(asked), tenacity.wait_exponential(0.5)(state))


class Web:
    """One source's requests. With a `guard`, each connection's address is checked as it is made."""

    def __init__(
        self,
        guard: Guard | None = None,
        retries: RetryPolicy = USUAL_RETRIES,
        progress: Progress = silent,
        receiving: Receiving | None = None,
    ) -> None:
        self._guard = guard
        self._retries = retries
        self._progress = progress
        self._receiving = receiving
        self._rests_until: dict[str, float] = {}
        self._sign_ins: dict[tuple[str, bytes], tuple[str, str]] = {}
        self._client = httpx.Client(
            headers=_HEADERS,
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            timeout=TIMEOUT_SECONDS,
            limits=httpx.Limits(max_keepalive_connections=5),
        )

    def close(self) -> None:
        self._client.close()

    def signed_in(self, url: str) -> str:
        """The address without its user and password, which from now on go to its server alone."""
        _host(url)
        given = httpx.URL(url)
        if not given.userinfo:
            return url
        self._sign_ins[given.scheme, given.netloc] = given.username, given.password
        return str(given.copy_with(userinfo=b""))

    @property
    def rest(self) -> float:
        """The seconds until a rate limit that was used up begins again."""
        return max(0.0, max(self._rests_until.values(), default=0) - time.monotonic())

    def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        bounds: Bounds = USUAL_BOUNDS,
        into: IO[bytes] | None = None,
        redirects: int = _REDIRECTS,
    ) -> Reply:
        """It raises `UnavailableError` if trying later may help. The body goes `into` a file."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(UnavailableError),
            wait=_next_wait,
            stop=self._retries.is_spent,
            before_sleep=self._tell_of_wait,
            reraise=True,
        )
        for _ in range(redirects + 1):
            reply = retrying(self._exchange, "GET", url, headers or {}, bounds, into)
            if reply.status < HTTPStatus.MULTIPLE_CHOICES or reply.is_unchanged:
                return reply
            with _explained(_host(url)):
                url = str(httpx.URL(url).join(reply.headers.get("location", "")))
        raise DownloadError(f"{_host(reply.url)} redirects too often, or in a circle.")

    def post(self, url: str, content: object) -> Reply:
        """As JSON, once, and to that address alone."""
        headers = {"Content-Type": "application/json"}
        reply = self._exchange("POST", url, headers, USUAL_BOUNDS, None, orjson.dumps(content))
        if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise StatusError(_host(url), reply.status, b"")
        return reply

    def _tell_of_wait(self, state: tenacity.RetryCallState) -> None:
        self._progress(f"{_failure(state)} Trying again in {state.upcoming_sleep:.0f} s", 0, 1)

    def _exchange(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        bounds: Bounds,
        into: IO[bytes] | None,
        content: bytes | None = None,
    ) -> Reply:
        host = _host(url)
        if (left := self._rests_until.get(host, 0) - time.monotonic()) > 0:
            raise RateLimitError(f"The rate limit of {host} is used up.", left)
        with _explained(host):
            request = self._client.build_request(method, url, headers=headers, content=content)
            with self._sent(request) as response:
                wait = asked_wait(response.headers)
                _check_status(response, host, wait)
                if wait:
                    self._rests_until[host] = time.monotonic() + wait
                body = io.BytesIO()
                if response.is_success:
                    _read(response, host, bounds, into or body, self._receiving)
        return Reply(url, response.status_code, response.headers, body.getvalue())

    @contextmanager
    def _sent(self, request: httpx.Request) -> Iterator[httpx.Response]:
        named = request.url
        sign_in = self._sign_ins.get((named.scheme, named.netloc))
        if self._guard is None or not self._guard.covers(str(named)):
            with closing(self._client.send(request, stream=True, auth=sign_in)) as response:
                yield response
            return
        # It goes to an address that was checked, so the name cannot come to mean another.
        name, proxy = named.raw_host.decode(), proxy_for(named)
        # httpx cannot ask a proxy for an IPv6 address.
        addresses = [each for each in public_addresses(name) if not (proxy and ":" in each)]
        with (
            httpx.Client(verify=NamedContext.of(name), proxy=proxy, trust_env=False) as client,
            closing(_send_to_any(client, request, addresses, sign_in)) as response,
        ):
            yield response


def _send_to_any(
    client: httpx.Client,
    request: httpx.Request,
    addresses: list[str],
    sign_in: tuple[str, str] | None,
) -> httpx.Response:
    """To the first of the IP addresses that takes a connection."""
    failure: httpx.TransportError = httpx.ConnectError("It has no address that can be used.")
    for address in addresses:
        request.url = request.url.copy_with(host=address)
        try:
            return client.send(request, stream=True, auth=sign_in)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            failure = error
    raise failure


def _host(url: str) -> str:
    with _explained("The server"):
        parsed = httpx.URL(url)
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise DownloadError("It leads to something that is not a web address.")
        return parsed.host


def _check_status(response: httpx.Response, host: str, wait: float | None) -> None:
    status = response.status_code
    body = io.BytesIO()
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        _read(response, host, USUAL_BOUNDS, body)
        raise RateLimitError(f"{host} has had too many requests (429).", wait, body.getvalue())
    if response.is_server_error or status in _PASSING:
        raise UnavailableError(f"{host} has a fault of its own ({status}).", wait)
    if response.is_client_error:
        _read(response, host, USUAL_BOUNDS, body)
        raise StatusError(host, status, body.getvalue())


def _read(
    response: httpx.Response,
    host: str,
    bounds: Bounds,
    file: IO[bytes],
    receiving: Receiving | None = None,
) -> None:
    most, end = bounds.megabytes * MEGABYTE, time.monotonic() + bounds.seconds
    too_large = DownloadError(f"The reply of {host} is over the limit of {bounds.megabytes:,} MB.")
    # What is packed twice could fill the memory before its size is known.
    packed_twice = "," in response.headers.get("content-encoding", "")
    announced = int(response.headers.get("content-length") or 0)
    if packed_twice or announced > most:
        raise too_large
    file.seek(0)
    file.truncate()
    for chunk in response.iter_bytes():
        file.write(chunk)
        if receiving:
            receiving(response.num_bytes_downloaded, announced)
        if file.tell() > most:
            raise too_large
        if time.monotonic() > end:
            raise UnavailableError(f"{host} took over {bounds.seconds:,.0f} seconds to answer.")


def _has_cause(error: BaseException | None, kind: type[BaseException]) -> bool:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None


@contextmanager
def _explained(host: str) -> Iterator[None]:
    try:
        yield
    except httpx.TimeoutException as error:
        kind = UnavailableError if isinstance(error, httpx.ConnectTimeout) else NoAnswerError
        raise kind(f"{host} was silent for {TIMEOUT_SECONDS} seconds.") from error
    except (httpx.ConnectError, httpx.ProxyError, socket.gaierror) as error:
        if _has_cause(error, ssl.SSLCertVerificationError):
            raise DownloadError(f"{host} has no certificate that can be trusted.") from error
        if _has_cause(error, ssl.SSLError):
            raise UnavailableError(f"{host} did not answer with TLS at this address.") from error
        if _has_cause(error, socket.gaierror):
            raise UnavailableError(f"No server called {host} was found.") from error
        if isinstance(error, httpx.ProxyError):
            raise UnavailableError(f"The proxy did not connect to {host}.") from error
        raise UnavailableError(f"{host} could not be reached.") from error
    except (httpx.InvalidURL, httpx.LocalProtocolError, ValueError, OverflowError) as error:
        raise DownloadError("It leads to an address that is not valid.") from error
    except httpx.HTTPError as error:
        raise NoAnswerError(f"{host} broke off, or sent a damaged reply.") from error
