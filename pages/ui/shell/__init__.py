"""What surrounds a view: navigation, page anatomy, challenges and theme."""
