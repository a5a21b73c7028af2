"""What a store of uploads does: it keeps bytes until they expire. Nothing is pickled."""

from typing import IO, Protocol

from lsq_core import InputError


class StoreUnavailable(Exception):
    """The store cannot be reached or written to just now."""


class StoreFull(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The server’s store of uploads is full, so there is no room for this file. "
            "Try a smaller one, or try later."
        )


class Store(Protocol):
    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, value: IO[bytes], seconds: float) -> None:
        """Stores all that is left to read of `value`, or none of it."""

    def prolong(self, name: str, seconds: float) -> None: ...
    def prolong_all(self, prefix: str, seconds: float) -> None: ...
    def delete(self, name: str) -> None: ...
    def delete_all(self, prefix: str) -> None: ...
    def bytes_used(self) -> int: ...
    def sweep(self) -> None: ...
