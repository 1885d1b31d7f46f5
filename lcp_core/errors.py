"""What users are told when something is wrong. Any other exception is a bug of ours."""

import difflib
import warnings
from collections.abc import Iterable, Sequence


class LcpError(Exception):
    """A fault that the user can mend. The message gives the cause and the fix."""


class UnavailableError(LcpError):
    """A lexicon, model, package or file cannot be had. `skip_unavailable` skips these."""


class PluginError(LcpError):
    """A plugin failed or broke its contract. The message names it."""


class DamagedError(LcpError):
    """A file in the home is corrupt."""


class LcpWarning(UserWarning):
    """The run goes on, but its result may not be what the user expects."""


def warn(message: str) -> None:
    warnings.warn(message, LcpWarning, stacklevel=3)


def suggest(name: str, known: Iterable[str]) -> str:
    """A "Did you mean" sentence with a leading space, or nothing."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def first_few(items: Sequence[object], total: int | None = None) -> str:
    shown = items[:5]
    more = (len(items) if total is None else total) > len(shown)
    return ", ".join(map(str, shown)) + (", ..." if more else "")


def require_format(found: object, supported: int, what: str) -> None:
    """Refuse a stored file that a later release wrote."""
    if found != supported:
        raise LcpError(
            f"{what} is in format {found}, and this release reads format {supported}. "
            "Upgrade lcp-features to open it."
        )


def missing_extra(what: str, extra: str) -> UnavailableError:
    return UnavailableError(
        f"{what} needs the `{extra}` extra. In a clone of lcp-features, run "
        f'`pip install ".[{extra}]"`.'
    )


class LicenceError(UnavailableError):
    """A resource that `--commercial` refuses."""

    @classmethod
    def refusing(cls, what: str, licence: str) -> "LicenceError":
        return cls(
            f"{what} is refused under --commercial: its licence ({licence}) is not known to allow "
            "commercial use."
        )
