ALTER TABLE players ADD COLUMN name_locked BOOLEAN NOT NULL DEFAULT FALSE; -- against the player, not against staff
ALTER TABLE players ADD COLUMN seen_at BIGINT;                             -- when they last signed in

CREATE TABLE classes (
    id         BIGINT PRIMARY KEY,
    name       TEXT NOT NULL,
    name_key   TEXT NOT NULL UNIQUE,
    layout     TEXT NOT NULL,   -- JSON: the shape of the roster's file
    edition    BIGINT NOT NULL, -- random, and new at each change to the roster
    created_at BIGINT NOT NULL
) /*sqlite WITHOUT ROWID */;

CREATE TABLE teachers (
    class  BIGINT NOT NULL REFERENCES classes ON DELETE CASCADE,
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (class, player)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX teachers_by_player ON teachers (player);

-- The only table that holds real names and ids. None of them is in an index, so
-- erasing a row leaves no copy.
CREATE TABLE students (
    class     BIGINT NOT NULL REFERENCES classes ON DELETE CASCADE,
    player    BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    position  INTEGER NOT NULL, -- on the roster, where late additions come last
    id        TEXT NOT NULL,
    real_name TEXT NOT NULL,
    section   TEXT NOT NULL,
    cells     TEXT NOT NULL,    -- JSON: the row's identity columns
    admin_key TEXT,             -- an admin's key that has signed in as this player
    PRIMARY KEY (class, player)
);
CREATE INDEX students_by_player ON students (player);

-- PostgreSQL would keep samples of these columns in its statistics.
/*postgres ALTER TABLE students ALTER id SET STATISTICS 0, ALTER real_name SET STATISTICS 0, ALTER cells SET STATISTICS 0; */

-- Announcements and kicks, each once for every visit, until its server has taken it.
CREATE TABLE notices (
    node     BIGINT NOT NULL,
    id       BIGINT NOT NULL,
    visit    BIGINT NOT NULL,
    turn     INTEGER NOT NULL, -- later notices have higher ones
    text     TEXT NOT NULL,
    kick     BOOLEAN NOT NULL,
    by_admin BOOLEAN NOT NULL,
    PRIMARY KEY (node, id, visit)
) /*sqlite WITHOUT ROWID */;
