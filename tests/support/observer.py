"""Collect everything that one user can see of a game, for the tests of secrecy."""

from bot.demo.simulator import ObservedForm
from games.core.game import UserError
from tests.support.british_forms import choose_first_answers
from tests.support.confirmations import confirm_move
from tests.support.game_driver import (
    click_custom_id,
    fetch_autocomplete_choices,
)

GAME_COMMANDS = {
    "british": [
        ("forecast", {}),
        ("whips", {}),
        ("promise", {}),
        ("offers", {}),
        ("bluff", {}),
        ("deal", {"with": "Birch"}),
        ("card weak-leadership", {}),
        ("party resign", {}),
        ("programme publish", {}),
        ("programme set", {}),
        ("favour", {"to": "Cedar"}),
        ("party admit", {}),
        ("party advance", {}),
        ("party expel", {"member": "Larch"}),
    ],
    "parlamentarium": [
        ("card play", {}),
        ("card standing", {}),
        ("card play", {"card": "lobby", "target": "Birch"}),
        ("card play", {"card": "block"}),
    ],
}
COMMON_COMMANDS = [
    ("hand", {}),
    ("settings", {}),
    ("talk", {}),
    ("game status", {}),
    ("game export", {}),
    ("vote", {"choice": "what"}),
    ("vote", {"choice": "no"}),
]
MAX_FLOW_STEPS = 4
AUTOCOMPLETE_OPTIONS = [
    ("vote", "choice"),
    ("who", "member"),
    ("card play", "card"),
    ("card patronage", "to"),
    ("party admit", "member"),
]


async def reject_commit(transaction):
    raise UserError("It would have been made.")


def read_response(response):
    """Return the text and the controls of `response`, with each option's description and default if it is a form."""
    return response.text, response.fields if isinstance(response, ObservedForm) else list(response.components)


async def follow_flow(response):
    """Return `response` and the responses that follow from the first answer to each form and question."""
    responses = [response]
    for _ in range(MAX_FLOW_STEPS):
        if isinstance(response := responses[-1], ObservedForm):
            responses.append(await response.submit_form(*choose_first_answers(response)))
        elif "Cancel" in response.labels:
            responses.append(await confirm_move(response))
    return responses


async def collect_outputs(driver, game, user, kind):
    """Return everything that `user` can see of `game`. The caller must make commits fail, so moves roll back."""
    session, outputs = driver.session, []
    driver.override_game(game)
    for command, options in [
        *COMMON_COMMANDS,
        *GAME_COMMANDS[kind],
        *(("who", {"member": other_user.name}) for other_user in driver.users),
    ]:
        outputs += map(read_response, await follow_flow(await user.run_command(command, **options)))
    for action in ("undo", "threat" if kind == "british" else f"wait/{game.state.prompt}"):
        outputs += map(read_response, await follow_flow(await click_custom_id(user, f"bb:{driver.id}:::{action}")))
    outputs += [await fetch_autocomplete_choices(user, *command_option) for command_option in AUTOCOMPLETE_OPTIONS]
    with driver.use_bot_clock():
        presenter, public_context, player_context = (
            session.presenter,
            session.model.build_render_context(),
            session.model.build_render_context(session.state.find_player(user.member.id)),
        )
    outputs += [presenter.render_board(public_context, side) for side in (None, *presenter.side_labels)] + list(
        presenter.list_prompts(public_context)
    )
    return outputs if player_context.seat is None else [*outputs, presenter.render_direct_message(player_context)]
