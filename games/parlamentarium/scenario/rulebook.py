"""The rulebook's own scenario, laid out for comparison with the rulebook."""

from games.parlamentarium.scenario.chips_bill import CHIPS_BILL
from games.parlamentarium.scenario.definition import FactionDefinition, FactionDefinitions, ParlamentariumScenario
from games.parlamentarium.scenario.water_bill import WATER_BILL

RULEBOOK_SCENARIO = ParlamentariumScenario(
    title="Parlamentarium",
    factions=FactionDefinitions(
        solidarity=FactionDefinition("Solidarity"),
        ecology=FactionDefinition("Ecology"),
        liberty=FactionDefinition("Liberty"),
        tradition=FactionDefinition("Tradition"),
    ),
    bills=(WATER_BILL, CHIPS_BILL),
)
