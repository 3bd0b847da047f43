"""The page's files."""

from pathlib import PurePath
from typing import Any

from fastapi import Response
from fastapi.staticfiles import StaticFiles

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class PageFiles(StaticFiles):
    """Windows's registry may call a script plain text, which no browser will then run."""

    def file_response(self, full_path: Any, *others: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *others, **options)
        if media_type := _TYPES.get(PurePath(full_path).suffix):
            response.headers["Content-Type"] = media_type
        return response
