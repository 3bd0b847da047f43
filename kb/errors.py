"""The failures that hopgraph expects. Each message is one line that names its cause."""


class HopgraphError(Exception):
    """Base of every expected failure."""


class InputError(HopgraphError):
    """A question, document, file or option that cannot be used."""


class StoreError(HopgraphError):
    """An index that is missing, foreign, too new, damaged or being written."""

    @classmethod
    def of_damage(cls, file: object, cause: str) -> "StoreError":
        return cls(f"{file} is damaged ({cause}); `hopgraph add --repair` mends the index")


class ModelError(HopgraphError):
    """A base model that cannot be loaded, or weights that do not match it."""


class ServiceError(HopgraphError):
    """A server that is down, slow, throttling or replying with nonsense."""


class Refusal(ServiceError):
    """A server that is up, and will not answer this one request, or not in full."""


def gist(error: BaseException) -> str:
    """Another library's error, cut to what fits in a line of ours."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
