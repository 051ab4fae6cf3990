"""The Water Solidarity bill of the rulebook's scenario."""

from games.parlamentarium.scenario.constants import Action, Policy
from games.parlamentarium.scenario.definition import BillDefinition, FactionValues
from games.parlamentarium.scenario.stories import BudgetStories, CardStories, ShiftStories

WATER_BILL = BillDefinition(
    key="water",
    name="Water Solidarity",
    description="Europe's rivers are running low, and this bill decides what to do before the next drought.",
    policies=("Infrastructure", "Research", "Campaigns", "Free market"),
    values=FactionValues(
        solidarity=(+1, -1, +3, -2),
        ecology=(-2, +3, +1, -1),
        liberty=(-1, +1, -2, +3),
        tradition=(+3, -2, -1, +1),
    ),
    policy_descriptions={
        Policy.A: "Build reservoirs and replace leaking pipes.",
        Policy.B: "Pay laboratories to find ways to save and reuse water.",
        Policy.C: "Teach homes and farms to use less water.",
        Policy.D: "Let water be bought and sold, so that its price limits waste.",
    },
    policy_stories={
        Policy.A: CardStories(
            strongly_for="The taps in your home town ran dry for nine days last August.",
            mildly_for="A mayor you like has had a reservoir planned for years.",
            mildly_against="Digging up the pipes would close your high street for a year.",
            strongly_against="The new reservoir would cover the village where you were born.",
        ),
        Policy.B: CardStories(
            strongly_for="The new water institute would open in your city, with 800 jobs.",
            mildly_for="A student shows you wheat that grows on half the rain.",
            mildly_against="The last water study took six years and is still unread.",
            strongly_against="You told farmers with dead crops that they would get water, not studies.",
        ),
        Policy.C: CardStories(
            strongly_for="Your city cut its water use by a third, with posters that you designed.",
            mildly_for="Your daughter now times the family's showers, and it works.",
            mildly_against="Gardeners in your region are tired of being told off.",
            strongly_against="Your region's water loss is all leaks, and its people resent the blame.",
        ),
        Policy.D: CardStories(
            strongly_for="Your rainy region could earn a fortune from its spare water.",
            mildly_for="Fruit growers would gladly pay more for a supply that never stops.",
            mildly_against="A pensioner shows you her water bill and asks what comes next.",
            strongly_against="Your city sold its waterworks once, and paid double to buy them back.",
        ),
    },
    budget_stories=BudgetStories(
        for_over_0="You have said on the radio that a drought plan with no money is only paper.",
        for_over_100="At this price, the plan reaches the islands that you represent.",
        for_over_200="Only the largest plan would reopen the pump factory in your region.",
        against_over_0="Your party's leaders won the election on three words: no new spending.",
        against_over_100="Above this sum, the money comes out of your region's railway.",
        against_over_200="You once wrote a book about giant water projects that failed.",
    ),
    shift_stories=ShiftStories(
        from_left="Members from the dry south like your plan better than their leader's.",
        from_right="A rival's speech forgot the fishing towns, and their members noticed.",
        from_both="Your tour of an empty lake impressed members on both sides of you.",
        to_left="Your members from the wine country have had a better offer.",
        to_right="You were filmed watering your lawn, and some of your members are ashamed.",
    ),
    action_stories={
        Action.TRADE: "Two files change hands on the bus to a dam.",
        Action.LOBBY: "A rival's water expert is bored, and open to a new job.",
        Action.REVEAL: "A microphone is still on after the drought hearing.",
        Action.STEAL_1: "A promise to dredge one harbour wins over a whole row of members.",
        Action.STEAL_2: "A speech with a jar of brown tap water changes minds around the room.",
        Action.STEAL_3: "Members from along one river start to sit together.",
        Action.BLACKMAIL_YES: "Back the bill, or everyone hears who filled a pool during the drought.",
        Action.BLACKMAIL_NO: "Oppose the bill, or everyone hears whose cousin sells the pipes.",
        Action.SHARE: "A flood stops the train, and two rivals have hours to talk.",
        Action.BLOCK: "A pipe bursts above the meeting room, and the meeting is off.",
        Action.GET_INFO: "The new rainfall figures arrive a day early.",
        Action.REVERSE: "The plan was left in the water committee's printer, and is put to new use.",
    },
)
