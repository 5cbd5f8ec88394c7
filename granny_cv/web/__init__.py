"""The referee's page. Start at `server.py` for the HTTP side, and at `table.py` for what it shows."""
