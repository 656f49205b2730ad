"""The student's files: picking, decoding, parsing and editing them. Nothing here runs them."""
