"""Delivery of outbox messages and boards to Discord.

It runs asynchronously from play, and holds no session lock across a request.
"""
