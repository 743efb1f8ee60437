"""The rule-based detectors. They are handed the models that they need."""
