"""The lab: the command line's questions, with charts that fill in as the fights are played."""
