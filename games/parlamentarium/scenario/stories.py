"""The types of a bill's card stories. A story is one line of narrative with no effect on play, or empty."""

from typing import Annotated

from pydantic import StringConstraints
from pydantic.dataclasses import dataclass

from games.core.scenario import MAX_DESCRIPTION_LENGTH, SCENARIO_CONFIG

Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_DESCRIPTION_LENGTH)]


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class CardStories:
    """Hold the stories of the policy cards worth +2, +1, −1 and −2."""

    strongly_for: Description = ""
    mildly_for: Description = ""
    mildly_against: Description = ""
    strongly_against: Description = ""

    def get_story(self, card_value: int) -> str:
        """Return the story of a policy card that is worth `card_value`."""
        stories = {2: self.strongly_for, 1: self.mildly_for, -1: self.mildly_against, -2: self.strongly_against}
        return stories[card_value]


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class BudgetStories:
    """Hold the stories of the budget cards, by sign and by threshold in millions of euros."""

    for_over_0: Description = ""
    for_over_100: Description = ""
    for_over_200: Description = ""
    against_over_0: Description = ""
    against_over_100: Description = ""
    against_over_200: Description = ""

    def get_story(self, budget_over: int, card_value: int) -> str:
        """Return the story of the card that is worth `card_value` if the budget exceeds `budget_over`."""
        story: str = getattr(self, f"{'for' if card_value > 0 else 'against'}_over_{budget_over}")
        return story


@dataclass(frozen=True, config=SCENARIO_CONFIG)
class ShiftStories:
    """Hold the stories of the shift cards, with one field for each `Shift` value."""

    from_left: Description = ""
    from_right: Description = ""
    from_both: Description = ""
    to_left: Description = ""
    to_right: Description = ""

    def get_story(self, shift: str) -> str:
        story: str = getattr(self, shift)
        return story
