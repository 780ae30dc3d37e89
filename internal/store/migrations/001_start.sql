-- Both databases run this text. Only SQLite sees what is in /*sqlite ... */.
-- Times are Unix milliseconds, and a size is rows * 100 + columns.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) /*sqlite WITHOUT ROWID */;

CREATE TABLE players (
    id            BIGINT PRIMARY KEY,
    name          TEXT NOT NULL,
    name_key      TEXT NOT NULL UNIQUE,
    code_hash     TEXT UNIQUE,
    password_hash TEXT NOT NULL DEFAULT '',
    guesses       INTEGER NOT NULL DEFAULT 0, -- at the password, since the last right one
    next_guess_at BIGINT NOT NULL DEFAULT 0,
    banned        BOOLEAN NOT NULL DEFAULT FALSE,
    size          INTEGER NOT NULL,           -- the player's step on the ladder
    reached       INTEGER NOT NULL,
    preferences   TEXT NOT NULL,              -- JSON
    created_at    BIGINT NOT NULL
) /*sqlite WITHOUT ROWID */;

CREATE TABLE player_keys (
    fingerprint TEXT PRIMARY KEY,
    player      BIGINT NOT NULL REFERENCES players ON DELETE CASCADE
) /*sqlite WITHOUT ROWID */;
CREATE INDEX player_keys_by_player ON player_keys (player);

-- The columns from state to events repeat what the game's events add up to.
CREATE TABLE games (
    id          BIGINT PRIMARY KEY,
    player      BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    mode        TEXT NOT NULL,
    size        INTEGER NOT NULL,
    squares     INTEGER NOT NULL,
    chosen      BOOLEAN NOT NULL,  -- the board was typed in, here or in the game that this one retries
    day         TEXT NOT NULL,     -- whose daily board this is, or ''
    counted     BOOLEAN NOT NULL,  -- the player's first game on that daily
    state       TEXT NOT NULL,
    cleared     INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    undos       INTEGER NOT NULL,
    hints       INTEGER NOT NULL,
    events      INTEGER NOT NULL,
    void        BOOLEAN NOT NULL,
    ranked      BOOLEAN NOT NULL,
    holder      BIGINT NOT NULL,   -- the only visit that may add events
    started_at  BIGINT NOT NULL,
    played_at   BIGINT NOT NULL,
    finished_at BIGINT,
    board       TEXT NOT NULL
) /*sqlite WITHOUT ROWID */;
CREATE INDEX games_by_start ON games (started_at, id);
CREATE INDEX games_by_player ON games (player, started_at, id);
CREATE INDEX games_by_size ON games (size, started_at, id);
CREATE INDEX games_unfinished ON games (state, started_at, id) WHERE state <> 'finished';
CREATE INDEX games_open ON games (player) WHERE state = 'playing';
CREATE INDEX games_ranked ON games (size, finished_at) WHERE ranked;
CREATE INDEX games_counted ON games (day, size) WHERE counted;
CREATE UNIQUE INDEX games_counted_once ON games (player, day, size) WHERE counted;

CREATE TABLE events (
    game    BIGINT NOT NULL REFERENCES games ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    ms      BIGINT NOT NULL,
    action  TEXT NOT NULL,
    square  TEXT NOT NULL,
    cleared INTEGER NOT NULL,
    PRIMARY KEY (game, seq)
) /*sqlite WITHOUT ROWID */;

-- The all-time leaderboards, kept in step with the ranked games.
CREATE TABLE standings (
    player BIGINT NOT NULL,
    size   INTEGER NOT NULL,
    game   BIGINT NOT NULL,
    merit  BIGINT NOT NULL,
    games  INTEGER NOT NULL,
    total  BIGINT NOT NULL,
    PRIMARY KEY (player, size)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX standings_by_best ON standings (size, merit, game);
CREATE INDEX standings_by_total ON standings (size, total DESC, merit, game);

-- How many standings have merit >> shift = bucket.
CREATE TABLE tallies (
    size    INTEGER NOT NULL,
    shift   INTEGER NOT NULL,
    bucket  BIGINT NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (size, shift, bucket)
) /*sqlite WITHOUT ROWID */;

-- One row, which rises whenever a leaderboard may have changed.
CREATE TABLE revision (n BIGINT NOT NULL);
INSERT INTO revision VALUES (0);

-- Whose rows each of the latest revisions was about.
CREATE TABLE revised (
    n      BIGINT PRIMARY KEY,
    player BIGINT NOT NULL
) /*sqlite WITHOUT ROWID */;

CREATE TABLE dailies (
    day   TEXT NOT NULL,
    size  INTEGER NOT NULL,
    board TEXT NOT NULL,
    PRIMARY KEY (day, size)
) /*sqlite WITHOUT ROWID */;

CREATE TABLE pars (
    board  BIGINT PRIMARY KEY, -- the first 8 bytes of the board code's SHA-256
    best   INTEGER NOT NULL,   -- by the solver or by any player
    solved BOOLEAN NOT NULL,
    proven BOOLEAN NOT NULL
) /*sqlite WITHOUT ROWID */;

-- Who is connected. A visitor has a row here before they have one in players.
CREATE TABLE visits (
    id       BIGINT PRIMARY KEY,
    node     BIGINT NOT NULL,
    player   BIGINT NOT NULL,
    name     TEXT NOT NULL,
    method   TEXT NOT NULL,
    game     BIGINT NOT NULL,  -- or 0
    watching BIGINT NOT NULL,  -- a player, or 0
    since    BIGINT NOT NULL,
    nudged   BOOLEAN NOT NULL  -- someone else changed what this visit shows
) /*sqlite WITHOUT ROWID */;
CREATE INDEX visits_by_node ON visits (node);
CREATE INDEX visits_by_player ON visits (player);
CREATE INDEX visits_watching ON visits (watching) WHERE watching <> 0;
CREATE INDEX visits_nudged ON visits (node, id) WHERE nudged;

-- What admins did on the host's command line, until a server has logged it.
CREATE TABLE admin_actions (
    id      BIGINT PRIMARY KEY,
    at      BIGINT NOT NULL,
    admin   TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT NOT NULL
) /*sqlite WITHOUT ROWID */;
