"""Decide what students may have. A test or a file goes to them only for a reason."""
