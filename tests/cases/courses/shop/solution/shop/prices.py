def with_tax(cents):
    """Add a tenth."""
    return cents + cents // 10
