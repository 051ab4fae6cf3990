"""The catalogue messages for each kind of deed, one for each grammatical form."""

from dataclasses import dataclass

from i18n import LazyText, lazy_gettext


@dataclass(frozen=True, slots=True)
class DeedTexts:
    """Hold every form of one kind of deed. Each is a complete clause, and none is derived from another."""

    action: LazyText
    """The bare verb phrase, which labels an option."""
    pledge: LazyText
    """The infinitive clause that follows "promises". Its subject is that of the enclosing sentence."""
    negated_pledge: LazyText
    condition: LazyText
    """The subordinate clause that follows "if". Its subject is the field `actor`."""
    negated_condition: LazyText


VOTE_ON_ISSUE = DeedTexts(
    action=lazy_gettext("vote {choice} on {issue}"),
    pledge=lazy_gettext("to vote {choice} on {issue}"),
    negated_pledge=lazy_gettext("not to vote {choice} on {issue}"),
    condition=lazy_gettext("{actor} votes {choice} on {issue}"),
    negated_condition=lazy_gettext("{actor} does not vote {choice} on {issue}"),
)
ABSTAIN_ON_ISSUE = DeedTexts(
    action=lazy_gettext("abstain on {issue}"),
    pledge=lazy_gettext("to abstain on {issue}"),
    negated_pledge=lazy_gettext("not to abstain on {issue}"),
    condition=lazy_gettext("{actor} abstains on {issue}"),
    negated_condition=lazy_gettext("{actor} does not abstain on {issue}"),
)
VOTE_ON_EXPULSION = DeedTexts(
    action=lazy_gettext("vote {choice} on expelling {member}"),
    pledge=lazy_gettext("to vote {choice} on expelling {member}"),
    negated_pledge=lazy_gettext("not to vote {choice} on expelling {member}"),
    condition=lazy_gettext("{actor} votes {choice} on expelling {member}"),
    negated_condition=lazy_gettext("{actor} does not vote {choice} on expelling {member}"),
)
ABSTAIN_ON_EXPULSION = DeedTexts(
    action=lazy_gettext("abstain on expelling {member}"),
    pledge=lazy_gettext("to abstain on expelling {member}"),
    negated_pledge=lazy_gettext("not to abstain on expelling {member}"),
    condition=lazy_gettext("{actor} abstains on expelling {member}"),
    negated_condition=lazy_gettext("{actor} does not abstain on expelling {member}"),
)
VOTE_ON_ADMISSION = DeedTexts(
    action=lazy_gettext("vote {choice} on admitting {member}"),
    pledge=lazy_gettext("to vote {choice} on admitting {member}"),
    negated_pledge=lazy_gettext("not to vote {choice} on admitting {member}"),
    condition=lazy_gettext("{actor} votes {choice} on admitting {member}"),
    negated_condition=lazy_gettext("{actor} does not vote {choice} on admitting {member}"),
)
ABSTAIN_ON_ADMISSION = DeedTexts(
    action=lazy_gettext("abstain on admitting {member}"),
    pledge=lazy_gettext("to abstain on admitting {member}"),
    negated_pledge=lazy_gettext("not to abstain on admitting {member}"),
    condition=lazy_gettext("{actor} abstains on admitting {member}"),
    negated_condition=lazy_gettext("{actor} does not abstain on admitting {member}"),
)
VOTE_ON_ORDER = DeedTexts(
    action=lazy_gettext("vote {choice} on the order of business"),
    pledge=lazy_gettext("to vote {choice} on the order of business"),
    negated_pledge=lazy_gettext("not to vote {choice} on the order of business"),
    condition=lazy_gettext("{actor} votes {choice} on the order of business"),
    negated_condition=lazy_gettext("{actor} does not vote {choice} on the order of business"),
)
ABSTAIN_ON_ORDER = DeedTexts(
    action=lazy_gettext("abstain on the order of business"),
    pledge=lazy_gettext("to abstain on the order of business"),
    negated_pledge=lazy_gettext("not to abstain on the order of business"),
    condition=lazy_gettext("{actor} abstains on the order of business"),
    negated_condition=lazy_gettext("{actor} does not abstain on the order of business"),
)
VOTE_FOR_CANDIDATE = DeedTexts(
    action=lazy_gettext("vote for {member} in the next election of a leader"),
    pledge=lazy_gettext("to vote for {member} in the next election of a leader"),
    negated_pledge=lazy_gettext("not to vote for {member} in the next election of a leader"),
    condition=lazy_gettext("{actor} votes for {member} in the next election of a leader"),
    negated_condition=lazy_gettext("{actor} does not vote for {member} in the next election of a leader"),
)
VOTE_AGAINST_CANDIDATE = DeedTexts(
    action=lazy_gettext("vote for someone other than {member} in the next election of a leader"),
    pledge=lazy_gettext("to vote for someone other than {member} in the next election of a leader"),
    negated_pledge=lazy_gettext("not to vote for someone other than {member} in the next election of a leader"),
    condition=lazy_gettext("{actor} votes for someone other than {member} in the next election of a leader"),
    negated_condition=lazy_gettext(
        "{actor} does not vote for someone other than {member} in the next election of a leader"
    ),
)
ABSTAIN_IN_ELECTION = DeedTexts(
    action=lazy_gettext("abstain in the next election of a leader"),
    pledge=lazy_gettext("to abstain in the next election of a leader"),
    negated_pledge=lazy_gettext("not to abstain in the next election of a leader"),
    condition=lazy_gettext("{actor} abstains in the next election of a leader"),
    negated_condition=lazy_gettext("{actor} does not abstain in the next election of a leader"),
)
ADOPT_ISSUE = DeedTexts(
    action=lazy_gettext("declare {party} for {issue}"),
    pledge=lazy_gettext("to declare {party} for {issue}"),
    negated_pledge=lazy_gettext("not to declare {party} for {issue}"),
    condition=lazy_gettext("{actor} declares {party} for {issue}"),
    negated_condition=lazy_gettext("{actor} does not declare {party} for {issue}"),
)
REJECT_ISSUE = DeedTexts(
    action=lazy_gettext("declare {party} against {issue}"),
    pledge=lazy_gettext("to declare {party} against {issue}"),
    negated_pledge=lazy_gettext("not to declare {party} against {issue}"),
    condition=lazy_gettext("{actor} declares {party} against {issue}"),
    negated_condition=lazy_gettext("{actor} does not declare {party} against {issue}"),
)
EXPEL = DeedTexts(
    action=lazy_gettext("expel {member}"),
    pledge=lazy_gettext("to expel {member}"),
    negated_pledge=lazy_gettext("not to expel {member}"),
    condition=lazy_gettext("{actor} expels {member}"),
    negated_condition=lazy_gettext("{actor} does not expel {member}"),
)
ADMIT = DeedTexts(
    action=lazy_gettext("admit {member} to {party}"),
    pledge=lazy_gettext("to admit {member} to {party}"),
    negated_pledge=lazy_gettext("not to admit {member} to {party}"),
    condition=lazy_gettext("{actor} admits {member} to {party}"),
    negated_condition=lazy_gettext("{actor} does not admit {member} to {party}"),
)
MOVE_EXPULSION = DeedTexts(
    action=lazy_gettext("move the expulsion of {member}"),
    pledge=lazy_gettext("to move the expulsion of {member}"),
    negated_pledge=lazy_gettext("not to move the expulsion of {member}"),
    condition=lazy_gettext("{actor} moves the expulsion of {member}"),
    negated_condition=lazy_gettext("{actor} does not move the expulsion of {member}"),
)
MOVE_ORDER = DeedTexts(
    action=lazy_gettext("move a new order of business"),
    pledge=lazy_gettext("to move a new order of business"),
    negated_pledge=lazy_gettext("not to move a new order of business"),
    condition=lazy_gettext("{actor} moves a new order of business"),
    negated_condition=lazy_gettext("{actor} does not move a new order of business"),
)
PLAY_DISUNITY = DeedTexts(
    action=lazy_gettext("play Party Disunity on {issue}"),
    pledge=lazy_gettext("to play Party Disunity on {issue}"),
    negated_pledge=lazy_gettext("not to play Party Disunity on {issue}"),
    condition=lazy_gettext("{actor} plays Party Disunity on {issue}"),
    negated_condition=lazy_gettext("{actor} does not play Party Disunity on {issue}"),
)
PLAY_WEAK_LEADERSHIP = DeedTexts(
    action=lazy_gettext("play Weak Leadership"),
    pledge=lazy_gettext("to play Weak Leadership"),
    negated_pledge=lazy_gettext("not to play Weak Leadership"),
    condition=lazy_gettext("{actor} plays Weak Leadership"),
    negated_condition=lazy_gettext("{actor} does not play Weak Leadership"),
)
WITHDRAW_CHARGE = DeedTexts(
    action=lazy_gettext("withdraw the charge of Weak Leadership"),
    pledge=lazy_gettext("to withdraw the charge of Weak Leadership"),
    negated_pledge=lazy_gettext("not to withdraw the charge of Weak Leadership"),
    condition=lazy_gettext("{actor} withdraws the charge of Weak Leadership"),
    negated_condition=lazy_gettext("{actor} does not withdraw the charge of Weak Leadership"),
)
GIVE_PATRONAGE = DeedTexts(
    action=lazy_gettext("give Patronage to {member}"),
    pledge=lazy_gettext("to give Patronage to {member}"),
    negated_pledge=lazy_gettext("not to give Patronage to {member}"),
    condition=lazy_gettext("{actor} gives Patronage to {member}"),
    negated_condition=lazy_gettext("{actor} does not give Patronage to {member}"),
)
GIVE_FAVOURS = DeedTexts(
    action=lazy_gettext("give {member} {favours}"),
    pledge=lazy_gettext("to give {member} {favours}"),
    negated_pledge=lazy_gettext("not to give {member} {favours}"),
    condition=lazy_gettext("{actor} gives {member} {favours}"),
    negated_condition=lazy_gettext("{actor} does not give {member} {favours}"),
)
RESIGN = DeedTexts(
    action=lazy_gettext("resign from the party"),
    pledge=lazy_gettext("to resign from the party"),
    negated_pledge=lazy_gettext("not to resign from the party"),
    condition=lazy_gettext("{actor} resigns from the party"),
    negated_condition=lazy_gettext("{actor} does not resign from the party"),
)
APPLY = DeedTexts(
    action=lazy_gettext("apply to {party}"),
    pledge=lazy_gettext("to apply to {party}"),
    negated_pledge=lazy_gettext("not to apply to {party}"),
    condition=lazy_gettext("{actor} applies to {party}"),
    negated_condition=lazy_gettext("{actor} does not apply to {party}"),
)
