"""What the grader knows of particular assignments."""
