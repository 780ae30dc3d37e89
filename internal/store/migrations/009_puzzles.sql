-- Each player's puzzles, in the order that they were dealt. Only the last can be waiting.
CREATE TABLE puzzles (
    player     BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    turn       INTEGER NOT NULL,
    board      TEXT NOT NULL,
    lesson     INTEGER NOT NULL, -- or 0 if it is rated
    difficulty INTEGER NOT NULL,
    game       BIGINT UNIQUE REFERENCES games ON DELETE CASCADE, -- NULL until the first move
    gain       INTEGER NOT NULL DEFAULT 0, -- in rating, as the player was told
    PRIMARY KEY (player, turn)
) /*sqlite WITHOUT ROWID */;

-- Each player's rating, kept in step with their puzzles from the first rated one that is dealt.
CREATE TABLE ratings (
    player BIGINT PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    points INTEGER NOT NULL,
    solved INTEGER NOT NULL,
    tried  INTEGER NOT NULL,
    latest BIGINT
) /*sqlite WITHOUT ROWID */;
CREATE INDEX ratings_in_order ON ratings (points DESC, latest, player) WHERE tried >= 10;

-- Form charges for undos that were not redone, but not in the games that are here already.
ALTER TABLE games ADD COLUMN redos INTEGER NOT NULL DEFAULT 0;
ALTER TABLE games ADD COLUMN unpriced BOOLEAN NOT NULL DEFAULT FALSE; -- its undos are free, and its redos were not all counted
UPDATE games SET unpriced = TRUE WHERE undos > 0 OR state = 'playing';
