"""The models, registered with transformers' Auto classes."""

import transformers  # noqa: F401  (first: importing it runs the registration, which needs these modules whole)
