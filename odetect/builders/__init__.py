"""The `datasets` builders, and their export as folders that `load_dataset` reads."""
