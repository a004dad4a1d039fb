"""What several commands must do alike with values: one definition of each notion."""
