"""The screens. The app imports each one when it is first opened."""
