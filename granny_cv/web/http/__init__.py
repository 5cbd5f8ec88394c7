"""The server: sockets, who may use them, and routes."""
