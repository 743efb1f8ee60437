"""Getting and reading corpora, lexicons, word vectors and the parser."""
