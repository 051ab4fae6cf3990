"""The operator's settings."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Hold the settings that are read from environment variables or from `.env`."""

    model_config = SettingsConfigDict(
        env_prefix="BACKBENCH_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="discord_token")
    database: Annotated[Path, BeforeValidator(lambda path: Path(str(path).strip()).expanduser())] = Path("backbench.db")
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"],
        BeforeValidator(lambda level: str(level).strip().lower()),
    ] = "info"
    health_port: int | None = Field(default=None, ge=1, le=65535)
    health_host: str = "127.0.0.1"
    games_per_server: int = Field(default=10, ge=1)
    moves_per_minute: int = Field(default=60, ge=1)
    requests_per_second: int = Field(default=47, ge=2)
    computer_delay: float = Field(default=2, ge=0, le=10)
    dm_gap: float = Field(default=0.15, ge=0, le=10)
