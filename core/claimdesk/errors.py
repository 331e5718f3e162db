"""Failures that a user can act on. Each message names the cause and the next step."""


class ClaimdeskError(Exception):
    """Shown to the user as it is, with no traceback."""


class InputError(ClaimdeskError):
    """A file, a paste or an option was refused."""


class NotEditorError(InputError):
    """On a desk with editors, someone else tried what only they may do."""


class NotFetchedYetError(InputError):
    """An address that was given could not be fetched now, and may be later."""


class ModelError(ClaimdeskError):
    """A model is missing or cannot be used."""


class DownloadError(ClaimdeskError):
    """A data set or a reply could not be fetched."""


class InstallError(ClaimdeskError):
    """Libraries could not be installed."""


class UnavailableError(DownloadError):
    """A server failed for now, and may answer later."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds
        """How long it asked to be left alone, if it said."""


class RefusedError(DownloadError):
    """A server said no, and asking again would not help."""


class StoreError(ClaimdeskError):
    """The user's stored data cannot be read or written."""


class DamagedError(StoreError):
    """A stored file's content is not what was written."""


class DiskFullError(StoreError):
    """There is no room for a change."""


class ClusterError(ClaimdeskError):
    """A Ray cluster cannot be reached, or its work failed."""


class ConflictError(ClaimdeskError):
    """Someone else changed the same thing first."""


class BusyError(ClaimdeskError):
    """The desk is being restored, or is too busy to be."""
