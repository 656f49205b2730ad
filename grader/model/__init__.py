"""The data that flows through the stages. Nothing here runs or judges anything."""
