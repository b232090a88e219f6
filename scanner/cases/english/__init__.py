"""The nouns and verbs that tools are named and described with."""
