"""Reaching a server: by which route, and with whose key."""

import ipaddress
import os
import re
import socket
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from ..errors import InputError
from ..extras import import_extra

if TYPE_CHECKING:
    import httpx2
    import openai

KEY_VARIABLE, OPENAI_KEY_VARIABLE = "HF_ANCIENT_API_KEY", "OPENAI_API_KEY"
# The client waits as long as a 429 asks, and otherwise from half a second to eight.
_RETRIES = 5
_CONNECTING_SECONDS = 10
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}
_LOCAL_DOMAINS = (".localhost", ".localdomain", ".local", ".internal", ".lan", ".home.arpa")


def is_local(host: str) -> bool:
    """On this machine or its own network, where no proxy is needed and none should see the text."""
    try:
        address = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (OSError, ValueError):
        name = host.removesuffix(".")
        return "." not in name or name.endswith(_LOCAL_DOMAINS)
    return not address.is_global


def _is_for_openai_key(url: str) -> bool:
    address = urlsplit(url)
    is_openai = address.scheme == "https" and f".{address.hostname}".endswith(".api.openai.com")
    return is_openai or url.lower() == os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/").lower()


class Connection:
    def __init__(self, url: str) -> None:
        is_address = re.fullmatch(r"https?://([^\s/\[\]@?:]+|\[[\w:.]+\])(:\d{1,5})?(/[^\s?]*)?", url)
        try:
            self._host = urlsplit(url).hostname if is_address and urlsplit(url).port != 0 else None
        except ValueError:
            self._host = None
        if not self._host:
            raise InputError(
                f"--server takes an address like http://localhost:8080/v1, and any key goes in {KEY_VARIABLE}"
            )
        self.url = url.rstrip("/")
        self._openai, self._http = import_extra("openai", "server"), import_extra("httpx2", "server")
        self._is_openai = _is_for_openai_key(self.url)
        has_own_only = KEY_VARIABLE in os.environ and not os.environ.get(OPENAI_KEY_VARIABLE)
        self.key_variable = OPENAI_KEY_VARIABLE if self._is_openai and not has_own_only else KEY_VARIABLE
        self._key = os.environ.get(self.key_variable, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{self.key_variable} has characters that no key has; set it again")

    def open(self) -> "openai.OpenAI":
        """A client that follows no redirect. It sets no time limit on a reply, as it would then ask again."""
        try:
            http = self._http.Client(
                # Given a transport, it looks for no proxy.
                transport=self._http.HTTPTransport() if is_local(str(self._host)) else None,
                event_hooks={"request": [] if self._is_openai else [self._strip_headers]},
            )
        except (ImportError, ValueError, self._http.InvalidURL):
            # Not chained or quoted: a proxy's address may hold a password.
            raise InputError(
                f"{self.url}: the proxy in all_proxy, https_proxy or http_proxy can't be used; give one that starts "
                'with http:// or, after pip install "httpx2[socks]", socks5://'
            ) from None
        timeout = self._http.Timeout(None, connect=_CONNECTING_SECONDS)
        # A local server wants no key, but the client does.
        return self._openai.OpenAI(
            base_url=self.url, api_key=self._key or "none", max_retries=_RETRIES, timeout=timeout, http_client=http
        )

    def _strip_headers(self, request: "httpx2.Request") -> None:
        """The client adds OpenAI's organisation, project and custom headers from the environment, for any address."""
        for name in set(request.headers) - _PLAIN_HEADERS:
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {self._key or 'none'}"

    def without_key(self, message: str) -> str:
        """Servers quote the key in their errors, whole or with its middle starred."""
        return re.sub(r"[\w-]*\*{3,}[\w-]*", "[key]", message.replace(self._key or "\0", "[key]"), flags=re.ASCII)
