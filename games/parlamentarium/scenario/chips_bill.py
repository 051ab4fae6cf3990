"""The Personal Identification bill of the rulebook's scenario."""

from games.parlamentarium.scenario.constants import Action, Policy
from games.parlamentarium.scenario.definition import BillDefinition, FactionValues
from games.parlamentarium.scenario.stories import BudgetStories, CardStories, ShiftStories

CHIPS_BILL = BillDefinition(
    key="chips",
    name="Personal Identification",
    description="People are having identity chips put under their skin, and this bill decides which uses are legal.",
    policies=("Security", "Commercial use", "Adults", "Children"),
    values=FactionValues(
        solidarity=(+1, -2, -1, +3),
        ecology=(-1, -2, +3, +1),
        liberty=(-2, +3, +1, -1),
        tradition=(+3, +1, -1, -2),
    ),
    policy_descriptions={
        Policy.A: "Let police and border guards check identity by chip.",
        Policy.B: "Let firms use chips for payments, tickets and door keys.",
        Policy.C: "Let anyone aged 18 or more choose to have a chip.",
        Policy.D: "Let parents choose a chip for a child.",
    },
    policy_stories={
        Policy.A: CardStories(
            strongly_for="A criminal with five false passports escaped from your city twice.",
            mildly_for="Your voters queue for an hour at the border every morning.",
            mildly_against="A faulty scanner had your assistant held overnight.",
            strongly_against="Your parents grew up under a police force that tracked everyone.",
        ),
        Policy.B: CardStories(
            strongly_for="The biggest employer in your region makes the chip readers.",
            mildly_for="Market traders in your town would like to stop carrying cash.",
            mildly_against="A shop greeted you by name, and knew what you had bought elsewhere.",
            strongly_against="Warehouse staff in your town were told: no chip, no job.",
        ),
        Policy.C: CardStories(
            strongly_for="A chip told the ambulance crew about your brother's allergy in time.",
            mildly_for="Your younger voters say that it is their body and their choice.",
            mildly_against="Your doctor has removed three infected chips this month.",
            strongly_against="Your older voters fear that a choice today is a duty tomorrow.",
        ),
        Policy.D: CardStories(
            strongly_for="A lost child in your town was home in an hour, thanks to a chip.",
            mildly_for="Nurses say that a chip helps when a child is too young to explain.",
            mildly_against="A class of twelve-year-olds asks you why nobody asked them.",
            strongly_against="You made your name as a lawyer defending children's privacy.",
        ),
    },
    budget_stories=BudgetStories(
        for_over_0="You have said on television that chip rules need paid inspectors.",
        for_over_100="At this price, the clinics in your villages get scanners too.",
        for_over_200="Only the largest plan would put the data centre in your region.",
        against_over_0="Your party's leaders won the election on three words: no new spending.",
        against_over_100="Above this sum, the money comes out of your region's libraries.",
        against_over_200="You led the inquiry into the last giant computer project.",
    ),
    shift_stories=ShiftStories(
        from_left="You alone could explain how the chip works, and some members trust you now.",
        from_right="A rival called worried voters fools, and their own members walked out.",
        from_both="Your questions to the chip makers impressed members on both sides of you.",
        to_left="Your youngest members think that you do not understand technology.",
        to_right="You missed the privacy hearing, and some of your members took it badly.",
    ),
    action_stories={
        Action.TRADE: "Two memory sticks change pockets in the queue for the scanner.",
        Action.LOBBY: "A rival's privacy adviser is bored, and open to a new job.",
        Action.REVEAL: "The wrong slide appears on the big screen at the chip hearing.",
        Action.STEAL_1: "A private tour of a chip clinic wins over a whole row of members.",
        Action.STEAL_2: "A live test of a chip, mid-speech, changes minds around the room.",
        Action.STEAL_3: "The members who used to be doctors start to sit together.",
        Action.BLACKMAIL_YES: "Back the bill, or everyone hears who already has a secret chip.",
        Action.BLACKMAIL_NO: "Oppose the bill, or everyone hears whose holiday a chip maker paid for.",
        Action.SHARE: "The smart lift sticks between floors, and two rivals have hours to talk.",
        Action.BLOCK: "The door scanner refuses to let the messenger in.",
        Action.GET_INFO: "The results of the chip trial arrive a day early.",
        Action.REVERSE: "The plan was protected by the password 1234, and is put to new use.",
    },
)
