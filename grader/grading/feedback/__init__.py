"""Name the mistakes behind a score that is already settled. Nothing here can change it."""
