"""The server's settings, from `LSQ_*` environment variables. `docs/deploying.md` lists them."""

from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from lsq_core import Limits

MEGABYTE = 1_000_000


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LSQ_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8050, ge=0, le=65535, validation_alias="PORT")
    url_prefix: str = Field(default="/", pattern=r"^[\w/.~-]*$")
    public_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    embed_origins: str = Field(default="", pattern=r"^[\w\s:/.*-]*$")

    data_dir: Path | None = None
    cache_dir: Path = user_cache_path("lsq-explorer", appauthor=False)
    tours_dir: Path | None = None

    redis_url: str | None = None
    store_mb: PositiveFloat = 2_000
    upload_hours: PositiveFloat = 24
    max_upload_mb: PositiveFloat = Limits.max_bytes / MEGABYTE
    max_rows: PositiveInt = Limits.max_rows
    max_columns: PositiveInt = Limits.max_columns
    max_unpacked_mb: PositiveFloat = Limits.max_unpacked_bytes / MEGABYTE
    max_seconds: PositiveFloat = 60

    @field_validator("url_prefix")
    @classmethod
    def _between_slashes(cls, prefix: str) -> str:
        return f"/{prefix.strip('/')}/".replace("//", "/")

    @property
    def upload_seconds(self) -> float:
        return self.upload_hours * 3600

    @property
    def limits(self) -> Limits:
        return Limits(
            int(self.max_upload_mb * MEGABYTE),
            self.max_rows,
            self.max_columns,
            int(self.max_unpacked_mb * MEGABYTE),
        )
