"""Settings, the link that holds them, and the visit that keeps step with the browser tab."""
