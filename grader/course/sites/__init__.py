"""One file for each course site: its download, its roster, and what it takes back."""
