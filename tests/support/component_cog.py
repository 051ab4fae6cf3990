"""Commands that send every kind of message, component and input, including those that the games do not use yet."""

import io

import discord
from discord import app_commands, ui
from discord.ext import commands
from PIL import Image

from bot.runtime.clock import ClockTimer

COLOURS = ("Red", "Green", "Blue")
TIMER_SECONDS = 0.2


def build_image_file(filename, description=None):
    Image.new("RGB", (60, 40), "teal").save(png := io.BytesIO(), "PNG")
    return discord.File(io.BytesIO(png.getvalue()), filename, description=description)


def build_options(option_class, default=None):
    return [
        option_class(label=name, value=name.lower(), description=f"Like {name.lower()} ink", default=name == default)
        for name in COLOURS
    ]


class RecordingModal(ui.Modal):
    """Append the values of `inputs`, by label, to `submissions`."""

    def __init__(self, submissions, inputs):
        super().__init__(title="A <form>")
        self.submissions, self.inputs = submissions, inputs
        for label, component in inputs.items():
            is_text = isinstance(component, ui.TextDisplay)
            self.add_item(component if is_text else ui.Label(text=label, component=component, description="A hint"))

    async def on_submit(self, interaction):
        self.submissions.append(
            {
                label: await normalize_value(component.values if hasattr(component, "values") else component.value)
                for label, component in self.inputs.items()
                if not isinstance(component, ui.TextDisplay)
            }
        )
        await interaction.response.send_message("Form received.", ephemeral=True)


async def normalize_value(value):
    """Return an attachment as its name and content, an entity as its name, and anything else unchanged."""
    if isinstance(value, list):
        return [await normalize_value(item) for item in value]
    if isinstance(value, discord.Attachment):
        return value.filename, await value.read()
    return getattr(value, "name", value)


class ComponentCog(commands.GroupCog, name="sample"):
    """Record in `submissions` what each interaction delivers to the bot."""

    def __init__(self, bot):
        self.bot, self.submissions = bot, []
        self.repost_count = 0

    def record_component(self, component):
        async def record_values(interaction):
            self.submissions.append(await normalize_value(getattr(component, "values", None)))
            await interaction.response.send_message(f"Answer {len(self.submissions)}.", ephemeral=True)

        component.callback = record_values
        return component

    @app_commands.command()
    async def layout(self, interaction):
        view = ui.LayoutView()
        container = ui.Container(
            ui.TextDisplay("## Offers\n-# One is open"),
            ui.Section("**Ash** offers a vote.", accessory=self.record_component(ui.Button(label="Accept"))),
            ui.Separator(),
            ui.Section("A portrait", accessory=ui.Thumbnail("attachment://small.png", description="A small square")),
            ui.MediaGallery(discord.MediaGalleryItem("attachment://large.png", description="A large square")),
            ui.File("attachment://notes.html"),
            ui.ActionRow(ui.Button(label="Closed", disabled=True), ui.Button(label="Site", url="https://a.invalid/")),
            accent_colour=0x123456,
        )
        notes = discord.File(io.BytesIO(b"<script>1</script>"), "notes.html")
        files = [build_image_file("small.png"), build_image_file("large.png"), notes]
        await interaction.response.send_message(view=view.add_item(container), files=files, ephemeral=True)

    @app_commands.command()
    async def embed(self, interaction):
        embed = discord.Embed(title="A title", description="A **description**").set_author(name="An author")
        embed.add_field(name="A field", value="A value").set_footer(text="A footer")
        embed.set_image(url="attachment://chart.png").set_thumbnail(url="https://a.invalid/remote.png")
        await interaction.response.send_message(embed=embed, file=build_image_file("chart.png", "A rising chart"))

    @app_commands.command()
    async def selects(self, interaction):
        view = ui.View()
        for select in (
            ui.Select(placeholder="One colour", options=build_options(discord.SelectOption)),
            ui.Select(options=build_options(discord.SelectOption, "Green")),
            ui.Select(
                placeholder="Two colours", options=build_options(discord.SelectOption), min_values=2, max_values=2
            ),
            ui.UserSelect(placeholder="A person"),
            ui.ChannelSelect(placeholder="A channel"),
        ):
            view.add_item(self.record_component(select))
        await interaction.response.send_message(view=view, ephemeral=True)

    @app_commands.command()
    async def texts(self, interaction):
        inputs = {
            "": ui.TextDisplay("Fill in **each** part."),
            "Name": ui.TextInput(custom_id="id", min_length=2, max_length=10),
            "Story": ui.TextInput(
                custom_id="action", style=discord.TextStyle.paragraph, default="Once", required=False
            ),
            "Upload": ui.FileUpload(required=False, max_values=2),
            "Agree": ui.Checkbox(),
        }
        await interaction.response.send_modal(RecordingModal(self.submissions, inputs))

    @app_commands.command()
    async def choices(self, interaction):
        inputs = {
            "Ink": ui.Select(options=build_options(discord.SelectOption)),
            "Person": ui.UserSelect(required=True),
            "Role": ui.RoleSelect(required=False),
            "Radio": ui.RadioGroup(options=build_options(discord.RadioGroupOption, "Blue")),
            "Group": ui.CheckboxGroup(options=build_options(discord.CheckboxGroupOption, "Red"), max_values=2),
        }
        await interaction.response.send_modal(RecordingModal(self.submissions, inputs))

    @app_commands.command()
    @app_commands.choices(size=[app_commands.Choice(name="Very large", value=3)])
    async def options(
        self,
        interaction,
        colour: str,
        count: app_commands.Range[int, 1, 5] = 1,
        ratio: float = 0.0,
        flag: bool = True,
        size: int = 0,
        member: discord.Member = None,
        file: discord.Attachment = None,
    ):
        self.submissions.append(await normalize_value([colour, count, ratio, flag, size, member, file]))
        await interaction.response.send_message("Options received.", ephemeral=True)

    @options.autocomplete("colour")
    async def suggest_colours(self, interaction, text):
        names = [name for name in COLOURS if text.lower() in name.lower()]
        return [app_commands.Choice(name=name, value=f"ink-{name.lower()}") for name in names]

    @app_commands.command()
    async def repost(self, interaction):
        """Post a button, and on a timer edit it and repost it by turns."""
        button, view = ui.Button(label="Count", custom_id="count"), ui.View(timeout=None)

        async def count_press(press):
            self.submissions.append(press.id)
            await press.response.defer()

        async def edit_or_repost():
            nonlocal message
            self.repost_count += 1
            if self.repost_count % 2:
                await message.edit(content="Line\n" * (1 + self.repost_count % 3))
            else:
                await message.delete()
                message = await interaction.channel.send("Reposted", view=view)
            timer.set_deadline(self.bot.clock.get_time() + TIMER_SECONDS)

        button.callback = count_press
        await interaction.response.send_message("Started.", ephemeral=True)
        message = await interaction.channel.send("Posted", view=view.add_item(button))
        timer = ClockTimer(self.bot.clock, edit_or_repost)
        timer.set_deadline(self.bot.clock.get_time() + TIMER_SECONDS)
