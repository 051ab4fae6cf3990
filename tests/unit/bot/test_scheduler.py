import asyncio

from bot.runtime.scheduler import TaskScheduler


async def test_guild_backlog_does_not_block_other_guilds():
    scheduler, handled_guild_ids = TaskScheduler(), []

    async def handle_interaction(guild_id):
        async with scheduler.prioritize_interaction(guild_id):
            handled_guild_ids.append(guild_id)

    await asyncio.gather(*map(handle_interaction, [1] * 50 + [2]))
    assert handled_guild_ids.index(2) == 1


async def test_background_task_yields_to_interaction_for_bounded_time():
    scheduler, completion_order = TaskScheduler(), []

    async def handle_interaction(awaitable):
        async with scheduler.prioritize_interaction(1):
            await awaitable
            completion_order.append("interaction")

    async def run_background_task():
        await scheduler.yield_to_interactions()
        completion_order.append("background")

    async def yield_repeatedly():
        for _ in range(20):
            await asyncio.sleep(0)

    await asyncio.gather(handle_interaction(yield_repeatedly()), run_background_task())
    assert completion_order == ["interaction", "background"]
    background_task = asyncio.ensure_future(run_background_task())
    await handle_interaction(background_task)
    assert completion_order[2:] == ["background", "interaction"]
