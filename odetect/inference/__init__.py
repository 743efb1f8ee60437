"""The neural detector and its engines."""
