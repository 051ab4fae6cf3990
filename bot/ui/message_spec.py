"""Messages as data, and their conversion to discord.py arguments."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import discord
from pydantic import Field, with_config

from bot.ui.text import count_utf16_units, truncate_text
from games.core.serialization import ALIASED_FIELDS

CUSTOM_ID_PREFIX = "bb"
MAX_CONTENT_LENGTH, MAX_EMBED_DESCRIPTION_LENGTH, MAX_TOTAL_EMBED_LENGTH, MAX_EMBEDS = 2000, 4096, 6000, 10
MAX_BUTTONS_PER_ROW, MAX_SELECT_OPTIONS = 5, 25
DEFAULT_EMBED_COLOUR = 0x2E7D5B

ButtonStyleName = Literal["primary", "secondary", "success", "danger"]


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class Route:
    """Identify what a component does. It is encoded entirely in the `custom_id`, so it is valid after a restart."""

    action: str
    answers: str = ""
    idempotency_token: Annotated[str, Field(alias="stamp")] = ""
    game_id: Annotated[str, Field(alias="game")] = ""
    """Empty in a spec, unless the route targets a different game from that of its message."""

    def build_custom_id(self, game_id: str) -> str:
        """Encode this route, with `game_id` as the default for its own `game_id`."""
        return f"{CUSTOM_ID_PREFIX}:{self.game_id or game_id}:{self.idempotency_token}:{self.answers}:{self.action}"

    @classmethod
    def parse_custom_id(cls, custom_id: str) -> "Route | None":
        """Decode `custom_id`, or return None if it is not in this bot's format."""
        match custom_id.split(":", 4):
            case [prefix, game_id, idempotency_token, answers, action] if prefix == CUSTOM_ID_PREFIX:
                return cls(action, answers, idempotency_token, game_id)
        return None


@dataclass(frozen=True, slots=True)
class ButtonSpec:
    """Describe a button."""

    label: str
    route: Route
    style: ButtonStyleName = "secondary"


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class SelectOptionSpec:
    """Describe one option of a select menu."""

    value: str
    label: str
    description: Annotated[str, Field(alias="note")] = ""
    is_default: Annotated[bool, Field(alias="chosen")] = False


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class SelectSpec:
    """Describe a select menu, which fills an action row."""

    placeholder: str
    route: Route
    options: Annotated[tuple[SelectOptionSpec, ...], Field(alias="items")]
    is_multi_select: Annotated[bool, Field(alias="several")] = False


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class ImageSpec:
    """Describe an image, which the presenter's `image_renderers[renderer_name]` renders at delivery."""

    renderer_name: Annotated[str, Field(alias="kind")]
    parameters: Annotated[dict[str, Any], Field(alias="data")]
    alt: str


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class EmbedSpec:
    """Describe an embed."""

    title: str
    text: str
    colour: int = DEFAULT_EMBED_COLOUR
    image: Annotated[ImageSpec | None, Field(alias="picture")] = None


# `SelectSpec` must come first. The serializer of `Sequence` accepts any value, and would dump it without aliases.
ActionRowSpec = SelectSpec | Sequence[ButtonSpec]


@dataclass(frozen=True, slots=True)
class SectionSpec:
    """Describe `text` with `button` beside it."""

    text: str
    button: ButtonSpec


@dataclass(frozen=True, slots=True)
class RoleSelectSpec:
    """Describe a menu of the guild's roles, in which one is chosen. It fills an action row of a container."""

    placeholder: str
    route: Route
    default_role_id: int | None = None


BlockSpec = str | SectionSpec | RoleSelectSpec | ActionRowSpec


@dataclass(frozen=True, slots=True)
class ContainerSpec:
    """Describe a Components V2 container, in which text and controls can alternate. Empty `blocks` are omitted."""

    title: str
    blocks: Sequence[BlockSpec]
    colour: int = DEFAULT_EMBED_COLOUR


@with_config(ALIASED_FIELDS)
@dataclass(frozen=True, slots=True)
class MessageSpec:
    """Describe a message, which may exceed Discord's limits until it is split into pages.

    The methods here build a classic message. One with `containers` needs `bot.ui.layout`, which accepts any spec.
    """

    text: str = ""
    embeds: Annotated[Sequence[EmbedSpec], Field(alias="cards")] = ()
    rows: Sequence[ActionRowSpec] = ()
    files: dict[str, str] = field(default_factory=dict)
    containers: Sequence[ContainerSpec] = ()
    """Shown after `text`, and before `embeds` and `rows`."""

    @property
    def is_text_only(self) -> bool:
        return not (self.embeds or self.rows or self.files or self.containers)

    def prepend_text(self, text: str) -> "MessageSpec":
        return replace(self, text=f"{text}\n{self.text}".strip())

    def split_pages(self) -> list["MessageSpec"]:
        """Split this message into pages that fit Discord's limits, with the components and files on the last."""
        texts = list(split_text(self.text, MAX_CONTENT_LENGTH)) or [""]
        embed_groups: list[list[EmbedSpec]] = [[]]
        for embed in self.embeds:
            for chunk_index, text in enumerate(
                list(split_text(_preserve_blank_lines(embed.text), MAX_EMBED_DESCRIPTION_LENGTH)) or [""]
            ):
                embed_chunk = replace(embed, text=text) if chunk_index == 0 else EmbedSpec("", text, embed.colour)
                total_length = sum(
                    count_utf16_units(other_embed.title + other_embed.text)
                    for other_embed in (*embed_groups[-1], embed_chunk)
                )
                if total_length > MAX_TOTAL_EMBED_LENGTH or len(embed_groups[-1]) == MAX_EMBEDS:
                    embed_groups.append([])
                embed_groups[-1].append(embed_chunk)
        pages = [
            *map(MessageSpec, texts[:-1]),
            MessageSpec(texts[-1], embed_groups[0]),
            *(MessageSpec("", group) for group in embed_groups[1:]),
        ]
        return [*pages[:-1], replace(pages[-1], rows=self.rows, files=self.files)]

    def build_message_kwargs(self, game_id: str) -> dict[str, Any]:
        """Return the keyword arguments that send or edit this page. `game_id` is the default for its routes."""
        view = discord.ui.View(timeout=None)
        for row_index, row in enumerate(self.rows):
            for item in (
                [build_select(row, game_id)]
                if isinstance(row, SelectSpec)
                else [build_button(button, game_id) for button in row]
            ):
                item.row = row_index
                view.add_item(item)
        # discord.py does not store a stopped view, so component interactions reach `on_interaction` instead.
        view.stop()
        embeds = [
            discord.Embed(
                title=truncate_text(embed.title, 256) or None,
                description=_preserve_blank_lines(embed.text) or None,
                colour=embed.colour,
            )
            for embed in self.embeds
        ]
        return {"content": self.text or None, "embeds": embeds, "view": view}

    def build_message_kwargs_and_files(
        self, game_id: str, images: Mapping[int, bytes] | None = None
    ) -> tuple[dict[str, Any], list[discord.File]]:
        """Return this page's keyword arguments and attachments. `images` maps an embed's index to its PNG."""
        kwargs = self.build_message_kwargs(game_id)
        files = [discord.File(io.BytesIO(text.encode()), filename) for filename, text in self.files.items()]
        for embed_index, png in (images or {}).items():
            if image := self.embeds[embed_index].image:
                filename = f"{image.renderer_name}-{embed_index}.png"
                files.append(discord.File(io.BytesIO(png), filename, description=truncate_text(image.alt, 1024)))
                kwargs["embeds"][embed_index].set_image(url=f"attachment://{filename}")
        return kwargs, files


def build_button_rows(buttons: Sequence[ButtonSpec], buttons_per_row: int = MAX_BUTTONS_PER_ROW) -> list[ActionRowSpec]:
    return [buttons[start : start + buttons_per_row] for start in range(0, len(buttons), buttons_per_row)]


def join_lines(*parts: str | Iterable[str] | None) -> str:
    """Join `parts`, which are lines or iterables of lines, and skip any None. An empty string is a blank line."""
    groups = ([part] if isinstance(part, str) else part for part in parts if part is not None)
    return "\n".join(line for group in groups for line in group).strip()


def split_text(text: str, max_length: int) -> Iterator[str]:
    """Split `text` into chunks of at most `max_length` UTF-16 units, preferring paragraph, line, then word breaks."""
    while count_utf16_units(text) > max_length:
        prefix = truncate_text(text, max_length)[:-1]
        split_index = next(
            (index for separator in ("\n\N{ZERO WIDTH SPACE}\n", "\n", " ") if (index := prefix.rfind(separator)) > 0),
            len(prefix),
        )
        yield text[:split_index].rstrip()
        text = text[split_index:].lstrip()
    if text:
        yield text


def _preserve_blank_lines(text: str) -> str:
    """Put a zero-width space on each blank line of `text`, since some clients collapse empty lines in an embed."""
    return text.replace("\n\n", "\n\N{ZERO WIDTH SPACE}\n")


def build_button(button: ButtonSpec, game_id: str) -> discord.ui.Item[Any]:
    return discord.ui.Button(
        label=truncate_text(button.label, 80),
        style=discord.ButtonStyle[button.style],
        custom_id=button.route.build_custom_id(game_id),
    )


def build_select(select: SelectSpec, game_id: str) -> discord.ui.Item[Any]:
    return discord.ui.Select(
        custom_id=select.route.build_custom_id(game_id),
        placeholder=truncate_text(select.placeholder, 150),
        options=[
            discord.SelectOption(
                label=truncate_text(option.label, 100),
                value=option.value,
                description=truncate_text(option.description, 100) or None,
                default=option.is_default,
            )
            for option in select.options
        ],
        min_values=0 if select.is_multi_select else 1,
        max_values=len(select.options) if select.is_multi_select else 1,
        # Discord rejects a select that is required and has min_values=0.
        required=not select.is_multi_select,
    )
