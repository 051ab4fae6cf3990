"""The remarks of computer members. A remark depends only on public data, so it reveals nothing."""

from games.british.model.sheets import Status
from games.core.game import HUMAN, Entrant
from i18n import LazyText, gettext, lazy_gettext

# Messages store a remark index, so the order and length of each tuple are a stored format.
_REMARKS: dict[str, tuple[LazyText, ...]] = {
    "favours": (
        lazy_gettext("One pays one's debts."),
        lazy_gettext("With my compliments."),
        lazy_gettext("Do not mention it. I mean that."),
    ),
    "disunity": (
        lazy_gettext("The constituencies will hear of this."),
        lazy_gettext("I shall be speaking at conference."),
    ),
    "weak_leadership": (lazy_gettext("More in sorrow than in anger."), lazy_gettext("Somebody had to say it.")),
    "withdraw_charge": (lazy_gettext("I was misreported."), lazy_gettext("The leadership has my full support.")),
    "patronage": (lazy_gettext("A rising talent."), lazy_gettext("Loyalty is noticed.")),
    "move_expulsion": (lazy_gettext("The party is bigger than any of us."), lazy_gettext("This cannot go on.")),
    "move_order": (lazy_gettext("First things first."),),
    "apply": (lazy_gettext("I have always admired your principles."), lazy_gettext("Let bygones be bygones.")),
    "turn_away": (lazy_gettext("We are rather full at present."),),
    Status.OPEN: (
        lazy_gettext("You have my word."),
        lazy_gettext("Let the record show it."),
        lazy_gettext("I do not say this lightly."),
    ),
    Status.FORFEIT: (lazy_gettext("Events, I am afraid."), lazy_gettext("Circumstances have changed.")),
}


def format_remark(kind: str, entrant: Entrant, index: int) -> str:
    """Return remark `index` on a move or promise status of `kind`, after a space, if `entrant` is a computer."""
    remarks = _REMARKS.get(kind)
    if entrant.player == HUMAN or not remarks:
        return ""
    return " " + gettext("*“{remark}”*", remark=remarks[index % len(remarks)])
