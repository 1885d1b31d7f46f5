"""What `suggest` needs to know of a language, to put one word in the place of another."""


class Grammar:
    """Inflection and antonyms. `Language.grammar` holds one.

    As it is, it knows of neither, and so serves any language. A subclass adds what it knows.
    Targets are handed over in lower case.

    Examples
    --------
    >>> from lcp_core import Grammar
    >>> Grammar().inflect_like("use", "utilized", "utilize", "We ", " it.")
    'use'
    """

    def headwords(self, written: str) -> list[str]:
        """A word or phrase itself, and then the dictionary forms that it may be a form of.

        Parameters
        ----------
        written
            The word or phrase.

        Returns
        -------
        list of str
        """
        return [written]

    def inflect_like(
        self, word: str, target: str, headword: str, before: str, after: str
    ) -> str | None:
        """Give a word the inflection that a target has.

        Parameters
        ----------
        word
            A word or phrase in its dictionary form.
        target, headword
            The target as it is written, and the one of its `headwords` that it is taken for.
        before, after
            The rest of the sentence.

        Returns
        -------
        str or None
            None if the word cannot stand there, as a verb cannot for a noun.
        """
        return word

    def are_opposites(self, target: str, word: str) -> bool:
        """Whether a word, in any of its forms, is an antonym of the target.

        Parameters
        ----------
        target, word
            Words or phrases, as they are written.

        Returns
        -------
        bool
        """
        return False
