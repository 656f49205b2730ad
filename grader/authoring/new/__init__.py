"""`wsgrade new`: make an assignment's folder."""
