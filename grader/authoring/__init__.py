"""Assignment folders, puzzle generators, verification, and the zips that are handed out."""
