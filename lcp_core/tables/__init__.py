"""Tables as people save them, turned into rows of text. Datasets and lexicons both start here."""
