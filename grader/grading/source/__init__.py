"""The student's files: picking out, decoding, parsing and editing them. Nothing here runs them."""
