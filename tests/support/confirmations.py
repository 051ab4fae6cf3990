"""Answering the confirmation that precedes a costly move."""


async def confirm_move(response):
    """Press the first button of `response` if it is a confirmation, and return the resulting message."""
    return await response.click_labels(response.labels[0]) if "Cancel" in response.labels else response


async def run_and_confirm(user, command, channel=None, /, **options):
    return await confirm_move(await user.run_command(command, channel, **options))
