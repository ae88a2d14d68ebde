"""Times each job beside the tool that a user would otherwise pick: `make bench`."""
