"""From a file's bytes to a `Rollout`. `table` and `archive` find the `fields`, and `layouts` says what they mean."""
