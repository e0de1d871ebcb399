"""Controls, the main knob, and the lines and tables that follow it."""
