"""English text to terms. The grammar and the lexicon are data files."""

from construal.english.glossary import Glossary
from construal.english.lexicon import Lexicon, load_lexicon
from construal.english.reading import Text, read
from construal.english.tokens import split_sentences

__all__ = ["Glossary", "Lexicon", "Text", "load_lexicon", "read", "split_sentences"]
