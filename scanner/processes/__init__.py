"""The user's own commands as processes of ours: where they run, what they inherit, and how they end."""
