"""All that knows of grids, words and directions: the three puzzles and their symptoms."""
