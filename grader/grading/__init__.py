"""One submission in, one result out. check.pyz ships this, so it runs on Python 3.9."""
