"""The screens on which nobody takes turns: the camp and the scene."""
