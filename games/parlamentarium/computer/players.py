"""The kinds of computer player."""

from games.core.game import ComputerPlayer
from games.core.rng import SeededRandom
from games.parlamentarium import computer
from games.parlamentarium.model.moves import Give, Move, Play, Vote
from games.parlamentarium.model.state import Phase
from games.parlamentarium.view import View


def _choose_random_move(view: View, rng: SeededRandom) -> Move | None:
    return rng.choose_item(view.choices) if view.choices else None


def _choose_sincere_move(view: View, rng: SeededRandom) -> Move | None:
    """Play a random card, react when harmed, trade the lowest card, and vote by interest."""
    hand, choices = view.hand, view.choices
    if not hand or not choices:
        return None
    if view.phase is Phase.VOTE:
        return Vote(view.prompt, hand.interest > 0)
    if view.phase is Phase.WINDOW:
        assert view.pending_action
        # The choices are ordered by strength: Pass, Block, Reverse.
        return choices[-1] if view.seat in view.pending_action.list_harmed_seats(len(view.members)) else choices[0]
    if give_moves := [move for move in choices if isinstance(move, Give)]:
        return min(give_moves, key=lambda move: hand.face_down[move.slot].get_value(view.bill))
    if plays := [move for move in choices if isinstance(move, Play)]:
        card = rng.choose_item([card for card in hand.actions if any(play.card is card for play in plays)])
        return rng.choose_item([play for play in plays if play.card is card])
    return rng.choose_item(choices)


COMPUTER_PLAYERS: dict[str, ComputerPlayer[View, Move]] = {
    "random": ComputerPlayer(_choose_random_move),
    "sincere": ComputerPlayer(_choose_sincere_move),
    "computer": ComputerPlayer(computer.choose_move),
}
