-- A guild's settings. A guild with no row has the defaults.
CREATE TABLE server_settings (
    guild    INTEGER PRIMARY KEY,
    -- JSON of bot.models.server_settings.ServerSettings.
    settings TEXT NOT NULL
);
