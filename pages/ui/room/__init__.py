"""A live room. It has a websocket of its own, so a question reaches 200 phones without 200 runs of the script."""
