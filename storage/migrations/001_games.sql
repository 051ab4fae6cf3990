CREATE TABLE games (
    id      TEXT PRIMARY KEY,
    guild   INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    -- Loaded at startup: the game is live, or has undelivered messages.
    busy    INTEGER NOT NULL,
    -- Unix times: when the game ended, and when an idle game must be loaded again.
    ended   REAL,
    revisit REAL,
    -- The session state and the game state, as JSON.
    ledger  TEXT NOT NULL,
    state   TEXT
);
CREATE INDEX games_busy ON games (busy) WHERE busy;
CREATE INDEX games_revisit ON games (revisit) WHERE revisit IS NOT NULL;
CREATE INDEX games_guild ON games (guild, channel, ended);

CREATE TABLE journal (
    id   INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    at   REAL NOT NULL,
    seat INTEGER,
    move TEXT,
    -- The public lines, as a JSON list.
    said TEXT NOT NULL,
    -- The idempotency key of the interaction, so that a duplicate is applied only once.
    key  TEXT UNIQUE
);
CREATE INDEX journal_game ON journal (game);

CREATE TABLE outbox (
    game   TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- The outbox message, as JSON.
    letter TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

-- The delivery state (place, as JSON) of each destination (name).
CREATE TABLE places (
    game  TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    name  TEXT NOT NULL,
    place TEXT NOT NULL,
    PRIMARY KEY (game, name)
) WITHOUT ROWID;

-- The users that each game references.
CREATE TABLE appearances (
    user INTEGER NOT NULL,
    game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (user, game)
) WITHOUT ROWID;
CREATE INDEX appearances_game ON appearances (game);

-- One row per seat of each scored game. user is NULL for a computer player or an erased user.
CREATE TABLE results (
    game   TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    seat   INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    user   INTEGER,
    name   TEXT,
    score  REAL NOT NULL,
    kept   INTEGER NOT NULL,
    broken INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) WITHOUT ROWID;

CREATE TABLE no_dms (user INTEGER PRIMARY KEY);

-- Guilds that have removed the bot, and when.
CREATE TABLE departures (guild INTEGER PRIMARY KEY, at REAL NOT NULL);

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
