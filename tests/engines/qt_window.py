"""A blank Chromium 112 window. It runs in an environment of its own, which has PySide6 and nothing of the app."""

import sys

from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

application = QApplication(sys.argv)
window = QWebEngineView()
window.resize(1280, 720)
window.load("about:blank")
window.show()
application.exec()
