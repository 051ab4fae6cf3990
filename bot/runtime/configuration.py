"""Reading of the settings and the token, with error messages for the operator."""

from pydantic import ValidationError

from bot.settings import Settings


class ConfigurationError(Exception):
    """Signal a configuration problem that a restart would not fix."""


_TOKEN_SETUP_STEPS = """
  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page choose Reset Token, and copy the token.
  3. Put the line DISCORD_TOKEN=<the token> in a file called .env in this directory.
  4. Start me again. I will log the link that invites me to your server.

To watch a game with no token, run: backbench demo"""
MISSING_TOKEN_TEXT = f"There is no Discord token. To get one:\n{_TOKEN_SETUP_STEPS}"
INVALID_TOKEN_TEXT = f"Discord does not accept the token in DISCORD_TOKEN. To get a new one:\n{_TOKEN_SETUP_STEPS}"


def read_settings() -> Settings:
    """Load the settings. Raise `ConfigurationError`, naming each variable that is invalid."""
    try:
        return Settings()
    except UnicodeDecodeError:
        raise ConfigurationError(".env is not UTF-8 text. Save it again, with the encoding set to UTF-8.") from None
    except ValidationError as error:
        messages = (f"BACKBENCH_{str(detail['loc'][0]).upper()}: {detail['msg']}." for detail in error.errors())
        raise ConfigurationError(" ".join(messages) + " Correct it in the environment or in .env.") from None


def read_token(settings: Settings) -> str:
    """Return the token in `settings`, without surrounding quotes or a `Bot ` prefix.

    Raise `ConfigurationError` if it is missing or malformed.
    """
    raw_token = settings.discord_token.get_secret_value() if settings.discord_token else ""
    token = raw_token.strip().strip("\"'“”‘’<>").removeprefix("Bot ").strip()
    if not token:
        raise ConfigurationError(MISSING_TOKEN_TEXT)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise ConfigurationError(
            f"DISCORD_TOKEN holds a space or a character that no token has. To copy it again:\n{_TOKEN_SETUP_STEPS}"
        )
    return token
