"""What the commands' reports share: sentences, tables, Markdown and JSON."""
