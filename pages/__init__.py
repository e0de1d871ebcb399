"""One module per page, with what they share in `ui` and their words in `text`."""
