"""A value for each parameter, with how a customer says it and how to check it."""
