"""Forms and ephemeral follow-ups, with the real process."""

import pytest

from tests.support.fake_discord.models import EPHEMERAL_FLAG
from tests.support.fake_discord.restrictions import ApiError
from tests.support.process_harness import wait_until

pytestmark = pytest.mark.usefixtures("no_rate_limits")

PLEDGE_LABELS = "1 favour", "Support Welfare"


async def start_game(harness):
    group = harness.create_group(2)
    await harness.start_bot(freeze_computers=True)
    await harness.start_game(group)
    await harness.wait_until_idle()
    return group


async def wait_for_dm(harness, user_id, expected_text):
    messages = harness.server.get_dm_channel(user_id).messages
    return await wait_until(lambda: next((item for item in messages.values() if expected_text in item.text), None))


async def send_offer(harness, form, recipient_id):
    """Submit the deal `form` and send its offer. Return the last interaction, and the recipient's DM."""
    read_back = await harness.submit_form(form, f"p{recipient_id}", *PLEDGE_LABELS)
    interaction = harness.server.click_component(form.user_id, read_back, "Send the offer")
    return interaction, await wait_for_dm(harness, recipient_id, "There is an offer for you.")


async def decline_offer(harness, group):
    """Send an offer between the users of `group`, and decline it. Return the sender's last interaction."""
    sender_id, recipient_id = group.user_ids
    interaction, _ = await send_offer(harness, await harness.open_form(sender_id, group.house, "deal"), recipient_id)
    await harness.wait_until_idle()
    await harness.click_component(
        recipient_id, await harness.send_command(recipient_id, group.house, "hand"), "Decline"
    )
    return interaction


async def test_form_opened_before_a_kill_is_accepted_after_the_restart(harness):
    group = await start_game(harness)
    sender_id, recipient_id = group.user_ids
    form = await harness.open_form(sender_id, group.house, "deal")
    await harness.bot.kill_process()
    await harness.start_bot(freeze_computers=True)
    _, offer = await send_offer(harness, form, recipient_id)
    assert "1 favour" in offer.text and "Aye on Welfare" in offer.text
    assert harness.query_database("SELECT count(*) FROM journal WHERE json_extract(move, '$.mine') NOT NULL") == [(1,)]


async def test_notification_is_an_ephemeral_followup_and_no_dm(harness):
    group = await start_game(harness)
    interaction = await decline_offer(harness, group)
    [followup] = await wait_until(lambda: interaction.followups)
    await harness.wait_until_idle()
    assert "declined your offer" in followup.text and followup.body["flags"] & EPHEMERAL_FLAG
    assert "declined your offer" not in harness.server.get_dm_channel(group.user_ids[0]).text + group.house.text


@pytest.mark.parametrize(
    "api_error", [ApiError(404, 10015), ApiError(401, 50027)], ids=["unknown webhook", "invalid token"]
)
async def test_rejected_followup_falls_back_to_one_dm(harness, api_error):
    group, server = await start_game(harness), harness.server
    server.fault_hook = lambda request: api_error if request.method == "POST" and "/webhooks/" in request.path else None
    await decline_offer(harness, group)
    await wait_for_dm(harness, group.user_ids[0], "declined your offer")
    await harness.wait_until_idle()
    assert [request.status for request in server.requests if request.status >= 400] == [api_error.status]
    assert server.get_dm_channel(group.user_ids[0]).text.count("declined your offer") == 1
    assert "declined" not in group.house.text and "secret-" not in harness.bot.log
