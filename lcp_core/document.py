"""What a document format is."""


class DocumentFormat:
    name: str
