"""A model against another model (`diff`), or against a published provider (`audit`)."""
