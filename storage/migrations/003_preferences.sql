-- A user's personal settings, other than DMs. A user with no row has the defaults.
CREATE TABLE preferences (
    user     INTEGER PRIMARY KEY,
    -- JSON of bot.models.session_state.Preferences.
    settings TEXT NOT NULL
);
