"""One small file per wire format."""
