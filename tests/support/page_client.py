"""Make the requests of the browser demo's page, without a browser."""


class PageClient:
    """Act as the page of `player` in `demo`, through the aiohttp `session`."""

    def __init__(self, demo, session, player):
        self.demo, self.session, self.player = demo, session, player
        self.url = demo.server.get_page_url(player)

    async def post_action(self, name, data=None, **parameters):
        """Post the action `name`, in the House unless `parameters` has a channel. Return the JSON result."""
        parameters = {"channel": self.demo.simulator.house.id} | parameters
        async with self.session.post(self.url + name, params=parameters, data=data) as response:
            assert response.status == 200, await response.text()
            return await response.json()

    async def send_text(self, text, **parameters):
        return await self.post_action("text", {"text": text}, **parameters)

    async def skip_ahead(self):
        """Press "Skip ahead", and return the resulting status line."""
        assert await self.post_action("skip") == {}
        return (await self.fetch_update())["status"]["text"]

    async def fetch_update(self):
        """Return the first update that a newly opened page receives."""
        async with self.session.ws_connect(self.url + "updates") as socket:
            return await socket.receive_json()

    async def fetch_html(self):
        return "\n".join((await self.fetch_update())["changedHtml"].values())

    async def fetch_status(self, path, method="GET", **options):
        async with self.session.request(method, self.url + path, allow_redirects=False, **options) as response:
            return response.status
