"""The addresses of outside services."""

from urllib.parse import urlsplit

from kb.errors import InputError

_WIKIMEDIA = """
    mediawiki wikibooks wikidata wikifunctions wikimedia wikinews wikipedia wikiquote wikisource
    wikiversity wikivoyage wiktionary
""".split()


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if "@" in url.partition("//")[2].partition("/")[0]:
        raise InputError("an address must not hold a user name or a password")
    if not usable:
        raise InputError(f"{url!r} is not an http or https address")
    return url


def is_wikimedia(url: str) -> bool:
    host = f".{urlsplit(url).hostname}".rstrip(".")
    return host.endswith(tuple(f".{project}.org" for project in _WIKIMEDIA))
