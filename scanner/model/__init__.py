"""The nouns, as pydantic models. No I/O."""
