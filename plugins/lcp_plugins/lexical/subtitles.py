from lcp_core import Count, LookupFeature, Rating, hookimpl
from lcp_plugins.lexical._reasons import below

_RARE = below(5, "rare in subtitles")


def _share(part: float, whole: float) -> float:
    return part / max(whole, 1)


class SubtlexUS(LookupFeature):
    """Frequency in American film and television subtitles."""

    name = "subtlex_us"
    columns = (
        Count("log_count", "ln(1 + count) with the lemmas", source="count", reason=_RARE),
        Count("log_films", "ln(1 + films) with the lemmas", source="films", reason=_RARE),
        Count(
            "log_form_films",
            "ln(1 + films) of this form",
            source="films",
            with_lemmas=False,
            reason=_RARE,
        ),
        Rating(
            "lowercase_share",
            "Share of its occurrences that start in lower case; low for names",
            source=("lowercase", "count"),
            transform=_share,
        ),
    )


class Children(LookupFeature):
    """Frequency in children's television subtitles."""

    name = "children"
    columns = (Count("log_count", "ln(1 + count) with the lemmas", source="count"),)


class Tubelex(LookupFeature):
    """Frequency in YouTube subtitles."""

    name = "tubelex"
    columns = (
        Count("log_channels", "ln(1 + channels) with the lemmas", source="channels"),
        Count(
            "log_form_channels",
            "ln(1 + channels) of this form",
            source="channels",
            with_lemmas=False,
        ),
        Count("log_count", "ln(1 + count) with the lemmas", source="count"),
        Count(
            "log_leisure", "The same in comedy, entertainment, gaming and vlogs", source="leisure"
        ),
        Count("log_learning", "The same in education and science", source="learning"),
        Count("log_news", "The same in news and politics", source="news"),
    )


@hookimpl
def register_features() -> list[LookupFeature]:
    return [SubtlexUS(), Children(), Tubelex()]
