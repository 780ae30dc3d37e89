-- A guest whom nobody has named or signed in as. Only such a guest is merged at login.
ALTER TABLE players ADD COLUMN throwaway BOOLEAN NOT NULL DEFAULT FALSE;

-- What each name can be mistaken for. Names from before this table may share a look.
CREATE TABLE name_looks (
    look   TEXT NOT NULL,
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (look, player)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX name_looks_by_player ON name_looks (player);

-- The score of a counted daily when its day ended, if it was played on after that.
ALTER TABLE games ADD COLUMN in_time INTEGER;

-- The solver's verdicts on a finished game, kept once somebody has asked for them.
CREATE TABLE reviews (
    game     BIGINT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    verdicts TEXT NOT NULL -- JSON
) /*sqlite WITHOUT ROWID */;

-- Which finished game a practice game is a retry of.
CREATE TABLE retries (
    game    BIGINT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    earlier BIGINT NOT NULL -- which may have been deleted since
) /*sqlite WITHOUT ROWID */;
