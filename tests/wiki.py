"""A wiki of three pages, behind a mock of the Action API."""

import json
from urllib.parse import parse_qs, urlsplit

from tests.servers import replying

REDIRECTS = {"M. Voss": "Mara Voss"}
PAGES = {
    "Arden Bridge": "The '''Arden Bridge''' was built by [[M. Voss|Mara Voss]] in [[Tolby]].",
    "Mara Voss": "'''Mara Voss''' was an engineer.\n== Later life ==\nVoss retired to Skagen.",
    "Elm Bridge": "The '''Elm Bridge''' was built by Ivo Lund, who retired to Aarhus.",
}


def mock_wiki():
    def respond(path):
        asked = {name: value for name, [value] in parse_qs(urlsplit(path).query).items()}
        titles, words = asked.get("titles", "").split("|"), asked.get("gsrsearch", "\0").split()
        wanted = [REDIRECTS.get(title, title) for title in titles]
        pages = {
            number: {
                "title": title,
                "ns": 0,
                "fullurl": f"https://wiki.example/{title.replace(' ', '_')}",
                "revisions": [{"revid": number, "slots": {"main": {"*": text}}}],
            }
            for number, (title, text) in enumerate(PAGES.items(), 1)
            if title in wanted or all(word in text.lower() for word in words)
        }
        redirects = [
            {"from": title, "to": REDIRECTS[title]} for title in titles if title in REDIRECTS
        ]
        reply = {"batchcomplete": "", "query": {"pages": pages, "redirects": redirects}}
        return 200, {}, json.dumps(reply).encode()

    return replying(respond)
