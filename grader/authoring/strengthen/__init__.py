"""`wsgrade strengthen`: add the hidden checks that the instructor did not think of."""
