"""The declared routes and the registered handlers match."""

import pytest

from bot.ui.routes import SharedRoute
from cogs.british.routes import BritishHandlerRoute, BritishRoute
from cogs.parlamentarium.routes import ParlamentariumRoute


async def test_shared_routes_match_router_handlers(simulator):
    assert set(simulator.bot.router.action_handlers) == {*SharedRoute, *BritishHandlerRoute}


@pytest.mark.parametrize(("kind", "routes"), [("british", BritishRoute), ("parlamentarium", ParlamentariumRoute)])
async def test_game_routes_match_presenter_flows(simulator, kind, routes):
    presenter = simulator.bot.presenters[kind]
    assert {*presenter.flows, *presenter.lookup_flows} == set(routes)
    assert set(routes).isdisjoint({*SharedRoute, *BritishHandlerRoute})
