"""Results for a whole course: class downloads, the gradebook, web pages and Gradescope."""
