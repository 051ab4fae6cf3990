"""The form in which the Conservative leader writes the programme, and the read-back of the saved draft."""

from bot.ui.forms import CheckboxField
from bot.ui.message_spec import ButtonSpec, EmbedSpec, MessageSpec, Route, join_lines
from bot.ui.options import Option
from bot.ui.routes import SharedRoute
from bot.ui.text import escape_markdown
from bot.ui.wizard import Wizard
from cogs.british.formatting import descriptions
from cogs.british.formatting.descriptions import BritishContext
from cogs.british.formatting.labels import format_issue_stand
from cogs.british.routes import BritishHandlerRoute, BritishRoute
from games.british import moves
from games.british.scenario.constants import CONSERVATIVE
from games.core.game import IllegalMove
from i18n import gettext


def ask_programme(wizard: Wizard, context: BritishContext) -> moves.Draft:
    """Ask for the stand on every issue. Each default is the draft's stand, or else follows the hand."""
    view, scenario, wizard.title = context.view, context.view.scenario, gettext("Your programme")
    view.check_move(moves.Draft(scenario.blank_stands))
    wizard.redirect_flow(BritishHandlerRoute.SAVE_DRAFT)
    options = [
        Option(issue, format_issue_stand(name, True), issue, descriptions.describe_card(view, issue))
        for issue, name in enumerate(scenario.issue_names)
    ]
    default_issues = [
        issue for issue, stand in enumerate(view.draft) if (view.hand[issue] > 0 if stand is None else stand)
    ]
    field = CheckboxField(
        gettext("Tick what the party is for"),
        options,
        default_issues,
        gettext("The party is against each issue that you do not tick."),
    )
    text = gettext(
        "You decide your party's stand on every issue. This saves a private draft, and publishes nothing yet."
    )
    [adopted_issues] = wizard.ask_form(wizard.title, [field], text)
    return moves.Draft(tuple(issue in adopted_issues for issue in scenario.issue_indexes))


def render_draft(context: BritishContext) -> MessageSpec:
    """Render the saved draft, with buttons to publish it, change it or keep it."""
    view, scenario = context.view, context.view.scenario
    buttons = [
        ButtonSpec(gettext("Change"), Route(BritishRoute.PROGRAMME)),
        ButtonSpec(gettext("Keep as a draft"), Route(SharedRoute.HAND)),
    ]
    try:
        view.check_move(moves.Publish())
    except IllegalMove as error:
        next_step = escape_markdown(str(error))
    else:
        next_step = gettext("Publish it now, or keep it as a draft and go on bargaining.")
        buttons.insert(0, context.build_move_button(gettext("Publish"), moves.Publish(), "success"))
    text = join_lines(
        gettext("Your draft is saved. Only you can see it."),
        "",
        (
            f"**{escape_markdown(format_issue_stand(name, bool(view.draft[issue])))}**"
            f" · {descriptions.describe_card(view, issue)}"
            for issue, name in enumerate(scenario.issue_names)
        ),
        "",
        next_step,
        _describe_deadline(context),
    )
    embed = EmbedSpec(gettext("Your programme"), text, descriptions.get_colour(CONSERVATIVE, scenario))
    return MessageSpec(embeds=[embed], rows=[buttons])


def _describe_deadline(context: BritishContext) -> str:
    if deadline := context.view.house.caucuses[CONSERVATIVE].publish_by:
        return gettext(
            "If you do nothing, it becomes the programme {time}.", time=context.format_relative_time(deadline)
        )
    return gettext("If you never publish, your last draft becomes the programme.")
