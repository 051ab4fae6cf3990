"""Routing slash commands and component interactions to a session, and responding to them."""
