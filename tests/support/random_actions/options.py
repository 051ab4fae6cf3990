"""Random values for a slash command's options, within the limits that a client enforces, and forged form values."""

from discord import AppCommandOptionType

ISSUE_INPUTS = ["Welfare", "common market", "rent", "d", "Nationalisation", "welfare, Rent"]
PLAUSIBLE_STRINGS = {
    "choice": ["aye", "no", "abstain", "yes"],
    "issue": ISSUE_INPUTS,
    "first": ISSUE_INPUTS,
    "party": ["labour", "conservative", "Tories"],
    "card": ["block", "reverse", "lobby", "trade", "steal votes 2", "blackmail", "get info", "discard"],
    "topic": ["promises", "scoring", "vote"],
}
IMPLAUSIBLE_STRINGS = [
    *("", " ", ",", ",,Sam,", "0", "-1", "²", "٣", "9" * 30, "@everyone", "<@1>", "<@&1>", "<#1>", "<@>"),
    *("*_`~|\\", "a\nb", "{0}%s", "bb:::", "../", "\u202e\u200b", "🎲" * 50, "ß" * 99, "Sam, Sam"),
]


def generate_options(rng, command, player_names, members):
    """Return options for `command`. `members` are the candidates for a user option."""
    options = {}
    for parameter in command.parameters:
        is_unfillable = parameter.type is AppCommandOptionType.user and not members
        if parameter.required or (rng.random() < 0.6 and not is_unfillable):
            options[parameter.display_name] = _generate_value(rng, parameter, player_names, members)
    return options


def generate_forged_values(rng, field_values):
    """Return `field_values` with some fields emptied, repeated or replaced, and possibly with too few or many."""
    forged_values = [
        rng.choice([values, values, [], values * 2, [f"{rng.randrange(256):02x}"], [rng.choice(IMPLAUSIBLE_STRINGS)]])
        for values in field_values
    ]
    return rng.choice([forged_values, forged_values, forged_values[:-1], [*forged_values, ["00"]]])


def _generate_value(rng, parameter, player_names, members):
    if parameter.choices:
        return rng.choice(parameter.choices).value
    minimum, maximum = parameter.min_value, parameter.max_value
    match parameter.type:
        case AppCommandOptionType.boolean:
            return rng.random() < 0.5
        case AppCommandOptionType.integer:
            minimum = -(2**53) + 1 if minimum is None else minimum
            maximum = 2**53 - 1 if maximum is None else maximum
            return rng.choice([minimum, maximum, max(minimum, min(rng.randint(0, 9), maximum))])
        case AppCommandOptionType.user:
            return rng.choice(members)
        case AppCommandOptionType.string:
            if rng.random() < 0.25:
                return rng.choice(IMPLAUSIBLE_STRINGS)[:maximum].ljust(minimum or 1)
            return rng.choice(PLAUSIBLE_STRINGS.get(parameter.display_name, player_names))
    raise NotImplementedError(f"No generator for option {parameter.display_name} of type {parameter.type}.")
