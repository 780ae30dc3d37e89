-- A rank is now found in a server's memory, or else counted.
DROP TABLE tallies;

-- The key of a board's row in pars. SQLite gets the same function from Go.
/*postgres CREATE FUNCTION board_key(code TEXT) RETURNS BIGINT LANGUAGE sql STABLE
    RETURN ('x' || left(encode(sha256(convert_to(code, 'UTF8')), 'hex'), 16))::bit(64)::bigint; */

ALTER TABLE games ADD COLUMN merged BOOLEAN NOT NULL DEFAULT FALSE;    -- played as a guest, and brought in by login
ALTER TABLE games ADD COLUMN overtaken BOOLEAN NOT NULL DEFAULT FALSE; -- was open when a newer ladder game of its size began
CREATE INDEX games_for_form ON games (player, size, started_at, id) WHERE mode = 'ladder';

UPDATE games SET overtaken = TRUE WHERE state = 'playing' AND mode = 'ladder' AND EXISTS (
    SELECT 1 FROM games newer WHERE newer.mode = 'ladder' AND newer.player = games.player AND newer.size = games.size
    AND (newer.started_at, newer.id) > (games.started_at, games.id));

-- Each player's form, kept in step with their games, passes and pars.
CREATE TABLE forms (
    player BIGINT NOT NULL,
    size   INTEGER NOT NULL,
    tenths INTEGER NOT NULL, -- of a per cent
    games  INTEGER NOT NULL,
    latest BIGINT NOT NULL,
    PRIMARY KEY (player, size)
) /*sqlite WITHOUT ROWID */;
CREATE INDEX forms_in_order ON forms (size, tenths DESC, latest, player, games) WHERE games >= 5;

-- The ladder games whose par may yet change, and with it their players' form.
CREATE TABLE open_pars (
    game       BIGINT PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    board      BIGINT NOT NULL,  -- as in pars
    started_at BIGINT NOT NULL,
    solved     BOOLEAN NOT NULL  -- the solver has looked, but has no proof
) /*sqlite WITHOUT ROWID */;

INSERT INTO open_pars (game, board, started_at, solved)
SELECT g.id, board_key(g.board), g.started_at, coalesce(p.solved, FALSE)
FROM games g LEFT JOIN pars p ON p.board = board_key(g.board)
WHERE g.mode || '' = 'ladder' AND NOT coalesce(p.proven OR p.best = g.squares, FALSE);

CREATE INDEX open_pars_by_board ON open_pars (board);
CREATE INDEX open_pars_unsolved ON open_pars (started_at) WHERE NOT solved;

-- Each player's unplayed ladder boards.
CREATE TABLE kept_boards (
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    size   INTEGER NOT NULL,
    board  TEXT NOT NULL,    -- or '' between playing one and being dealt the next
    passes INTEGER NOT NULL, -- since the player's last game at this size
    PRIMARY KEY (player, size)
) /*sqlite WITHOUT ROWID */;

-- The latest passes that were not free.
CREATE TABLE passes (
    id     BIGINT PRIMARY KEY,
    player BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    size   INTEGER NOT NULL,
    at     BIGINT NOT NULL
) /*sqlite WITHOUT ROWID */;
CREATE INDEX passes_by_player ON passes (player, size, at);
