"""The event, the preview lookup and publishing."""
