-- The database's own time, which opens and closes matches, so that servers
-- whose clocks differ still agree. SQLite skips the rest of the second line.
CREATE VIEW clock AS SELECT
    /*sqlite CAST(round(unixepoch('subsec') * 1000) AS INTEGER) -- */ CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)
    AS now;

CREATE TABLE matches (
    code       BIGINT PRIMARY KEY,
    kind       TEXT NOT NULL,
    title      TEXT NOT NULL,
    owner      BIGINT REFERENCES players ON DELETE SET NULL,
    class      BIGINT REFERENCES classes ON DELETE CASCADE,
    section    TEXT NOT NULL,
    public     BOOLEAN NOT NULL,
    board      TEXT NOT NULL,
    size       INTEGER NOT NULL,
    par        INTEGER NOT NULL,
    created_at BIGINT NOT NULL,
    opens_at   BIGINT,           -- NULL until somebody starts it
    closes_at  BIGINT,           -- NULL if that depends on when it starts
    length_ms  BIGINT NOT NULL,  -- from its start, or 0 if closes_at is fixed
    settled    BOOLEAN NOT NULL, -- it has closed, and the games that were open then have been ended
    rematch    BIGINT NOT NULL   -- the latest race to follow this one, or 0
) /*sqlite WITHOUT ROWID */;
CREATE INDEX matches_by_creation ON matches (created_at, code);
CREATE INDEX matches_by_owner ON matches (owner);
CREATE INDEX matches_by_class ON matches (class) WHERE class IS NOT NULL;
CREATE INDEX matches_unsettled ON matches (closes_at) WHERE NOT settled;
CREATE INDEX matches_by_rematch ON matches (rematch) WHERE rematch <> 0;

-- best and best_ms repeat what the game's events add up to.
CREATE TABLE entries (
    code     BIGINT NOT NULL REFERENCES matches ON DELETE CASCADE,
    player   BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    game     BIGINT NOT NULL UNIQUE REFERENCES games ON DELETE CASCADE,
    best     INTEGER NOT NULL, -- the most that was cleared at any time
    best_ms  BIGINT NOT NULL,  -- when that was first reached
    reported BOOLEAN NOT NULL, -- to the owner of a challenge
    PRIMARY KEY (code, player)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX entries_by_player ON entries (player);

-- Who is waiting for a match. A player is present while their visit lasts.
CREATE TABLE waiters (
    code      BIGINT NOT NULL REFERENCES matches ON DELETE CASCADE,
    player    BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    visit     BIGINT NOT NULL,
    turn      INTEGER NOT NULL, -- in order of arrival
    PRIMARY KEY (code, player)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX waiters_by_player ON waiters (player);
CREATE INDEX waiters_in_turn ON waiters (code, turn);

-- Who saw a match's board or moves before their own entry had ended, and so does not rank.
CREATE TABLE match_looks (
    code   BIGINT NOT NULL REFERENCES matches ON DELETE CASCADE,
    player BIGINT NOT NULL, -- who may not be stored yet
    PRIMARY KEY (code, player)
) /*sqlite WITHOUT ROWID */;
