"""One folder per page, with what they share in `ui` and their words in `text`.

The numbered files hold no lesson. Until a plain `app.py` has run once, Streamlit looks for a link's page among them.
"""
