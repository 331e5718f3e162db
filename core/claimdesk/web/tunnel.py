"""Reaching a checked IP address through the operator's proxy.

The proxy is given the address, not the name: it would look that up again, and might get another.
"""

import ssl
from typing import Any, Self
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore


def proxy_for(url: httpx.URL) -> str | None:
    """None for plain HTTP, which has no tunnel: a proxy would go by the name in its header."""
    proxies = getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    if url.scheme != "https" or not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


class NamedContext(truststore.SSLContext):
    """Asks for, and checks, the certificate of one name, whatever address was connected to."""

    _name: str

    @classmethod
    def of(cls, name: str) -> Self:
        context = cls(ssl.PROTOCOL_TLS_CLIENT)
        context._name = name
        return context

    def wrap_socket(self, *arguments: Any, **options: Any) -> ssl.SSLSocket:
        options["server_hostname"] = self._name
        return super().wrap_socket(*arguments, **options)

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        options["server_hostname"] = self._name
        return super().wrap_bio(*arguments, **options)
