"""The way in for a cold link to /room, on a host that runs app.py as a plain script."""

from pages.ui.shell.navigation import main_as_a_script

main_as_a_script()
