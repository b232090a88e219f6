"""Find what no output may show: secrets and personal data."""
