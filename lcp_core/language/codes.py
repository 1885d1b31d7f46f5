"""Language codes."""

from functools import lru_cache

from lcp_core.errors import LcpError
from lcp_core.language.text import slug

ENGLISH = "en"

_CODES = {
    "arabic": "ar",
    "catalan": "ca",
    "chinese": "zh",
    "deutsch": "de",
    "dutch": "nl",
    "english": "en",
    "español": "es",
    "filipino": "fil",
    "français": "fr",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "japanese": "ja",
    "portuguese": "pt",
    "russian": "ru",
    "sinhala": "si",
    "spanish": "es",
    "swedish": "sv",
}


@lru_cache(maxsize=256)
def language_code(name: str) -> str:
    """`Spanish`, `ES` and `es-MX` are all `es`."""
    from_name = slug(name).partition("_")[0]
    code = _CODES.get(from_name, from_name)
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise LcpError(f"'{name}' is not a known language. Give an ISO 639 code, such as en or es.")
    return code
