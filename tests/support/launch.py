"""Run `backbench ARGUMENTS…` against the loopback server: `python -m tests.support.launch PORT ARGUMENTS…`."""

import asyncio
import json
import os
import pkgutil
import sys

import discord
import yarl

PROBE_REPLY_OPCODE = 1000
HANDLER_TASK_PREFIXES = ("discord.py: on_", "CommandTree-invoker")
_reply_tasks = set()


def redirect_to_loopback(port):
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    discord.state.ConnectionState.parse_loopback_probe = handle_probe


def handle_probe(state, event):
    """Tell the loopback gateway whether the bot has finished all that the earlier events caused."""
    bot = state._get_client()
    is_idle = (
        bot.session_manager.has_resumed
        and not bot.clock.scheduler.tasks
        and not any(task.get_name().startswith(HANDLER_TASK_PREFIXES) for task in asyncio.all_tasks())
        and all(runner.coordinator.is_idle for runner in bot.session_manager.iter_runners())
    )
    reply = {"op": PROBE_REPLY_OPCODE, "d": event | {"is_idle": is_idle}}
    _reply_tasks.add(task := asyncio.create_task(bot.ws.socket.send_json(reply)))
    task.add_done_callback(_reply_tasks.discard)


def override_constants(constants):
    """Set each dotted name in `constants`, so that a test neither races nor waits for a product timeout."""
    for path, value in constants.items():
        owner_path, _, name = path.rpartition(".")
        owner = pkgutil.resolve_name(owner_path)
        assert hasattr(owner, name), f"{path} does not exist"
        setattr(owner, name, value)


if __name__ == "__main__":
    from bot.cli.entry_point import main

    redirect_to_loopback(int(sys.argv[1]))
    override_constants(json.loads(os.environ.get("LOOPBACK_CONSTANTS", "{}")))
    if os.environ.get("LOOPBACK_FREEZE_COMPUTERS"):
        from bot.session.computer_players import ComputerPlayerRunner

        ComputerPlayerRunner.reschedule_timers = lambda runner: None
    sys.exit(main(sys.argv[2:]))
