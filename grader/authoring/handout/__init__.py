"""`wsgrade handout`: what students download."""
