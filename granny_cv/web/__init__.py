"""The referee's page. Start at `server.py` for the HTTP side, and at `app.py` for what it shows."""
