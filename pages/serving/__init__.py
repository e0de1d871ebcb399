"""Middleware around Streamlit's own web server. A host that runs `app.py` as a plain script has none of it."""
