"""What a language is."""


class Language:
    name: str
