"""The first screen: scenarios to play, and logs to replay."""
