"""What the pages share. Imports run one way: shell → lesson → screen → widgets, charts, sharing → state."""
