-- From this format on, an erased user's results have a random negative user and no name.

-- Rows that could not be decoded. A game with an is_fatal row is quarantined.
CREATE TABLE damage_reports (
    game     TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    -- For the operator, such as 'games.state cannot be decoded'. It never quotes stored data.
    reason   TEXT NOT NULL,
    is_fatal INTEGER NOT NULL,
    -- The value that was replaced or deleted: for a quarantined game, its session state. NULL once erased.
    content  BLOB,
    found_at REAL NOT NULL DEFAULT (strftime('%s', 'now'))
);
CREATE INDEX damage_reports_game ON damage_reports (game);

-- This database accounts for every message in the game's channels up to message_id.
CREATE TABLE watermarks (
    game        TEXT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    message_id  INTEGER NOT NULL,
    -- The game comes from a file made by `backbench backup`, and its players have not been notified yet.
    is_restored INTEGER NOT NULL
) WITHOUT ROWID;

-- Channels that look like party rooms and belong to no stored game.
CREATE TABLE orphan_rooms (
    channel  INTEGER PRIMARY KEY,
    guild    INTEGER NOT NULL,
    found_at REAL NOT NULL
);
