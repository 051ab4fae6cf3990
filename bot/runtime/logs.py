"""Logging as one JSON object per line, or as plain text at a terminal. No hand, seed or token is written."""

import logging
import re
import sqlite3
import sys
import traceback
from typing import Any

import aiohttp
import discord
from pythonjsonlogger.json import JsonFormatter

_TOKEN_IN_PATH = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")
_LOGGABLE_ERROR_TYPES = (discord.HTTPException, sqlite3.Error, OSError, aiohttp.ClientError)


class RedactionFilter(logging.Filter):
    """Redact tokens, and log most exceptions by type and traceback only, since a message may quote game state."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _TOKEN_IN_PATH.sub(r"\1…", record.getMessage()), None
        if record.name == "asyncio":
            # The later lines are the repr of a task, which includes its exception's message.
            record.msg = record.msg.partition("\n")[0]
        if record.exc_info and (error := record.exc_info[1]):
            detail = f": {error}" if isinstance(error, _LOGGABLE_ERROR_TYPES) else ""
            record.error = _TOKEN_IN_PATH.sub(r"\1…", f"{type(error).__name__}{detail}")
            if record.levelno >= logging.ERROR:
                frames = traceback.extract_tb(error.__traceback__)
                record.trace = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]
        record.exc_info = record.exc_text = None
        return True


class _PlainTextFormatter(JsonFormatter):
    def jsonify_log_record(self, log_data: dict[str, Any]) -> str:
        prefix = " ".join(str(log_data.pop(key)) for key in ("time", "level", "message"))
        return " ".join([prefix, *(f"{key}={value}" for key, value in log_data.items() if key != "name")])


def configure_logging(level: str) -> None:
    """Log to stderr, at `level` for this project's packages and at no less than INFO for libraries."""
    handler = logging.StreamHandler()
    handler.addFilter(RedactionFilter())
    formatter = _PlainTextFormatter if sys.stderr.isatty() else JsonFormatter
    handler.setFormatter(
        formatter(
            "%(asctime)s %(levelname)s %(name)s %(message)s",
            rename_fields={"asctime": "time", "levelname": "level"},
        )
    )
    # The libraries' debug logs hold whole messages and SQL parameters, so only our own may go below INFO.
    logging.basicConfig(level=max(logging.getLevelName(level.upper()), logging.INFO), handlers=[handler], force=True)
    for package in ("bot", "cogs", "storage"):
        logging.getLogger(package).setLevel(level.upper())
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord.ext.commands.bot").setLevel(logging.ERROR)
