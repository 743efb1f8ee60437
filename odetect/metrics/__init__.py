"""Scoring: matching, reports and the `evaluate` module."""
