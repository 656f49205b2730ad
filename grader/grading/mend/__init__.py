"""Mend, in a copy, the slips that stop a program from running. Mends are chosen by text alone."""
