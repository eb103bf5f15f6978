"""The lab's answers as tables and charts, for the command line and the lab screen alike."""
