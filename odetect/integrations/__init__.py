"""odetect inside other frameworks."""
