"""From an intent and its values to the words of a request."""
