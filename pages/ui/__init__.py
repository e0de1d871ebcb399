"""What the pages share: navigation, link state, controls, charts and page anatomy."""
