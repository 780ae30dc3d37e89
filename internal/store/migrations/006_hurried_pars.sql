-- The boards whose par was cut short by a crowd, and may be too low. Any server searches them again.
CREATE TABLE hurried_pars (
    board  BIGINT PRIMARY KEY, -- as in pars
    code   TEXT NOT NULL,
    due_at BIGINT NOT NULL     -- a server that takes a board puts this off, so that no other does
) /*sqlite WITHOUT ROWID */;
CREATE INDEX hurried_pars_in_order ON hurried_pars (due_at);

-- Nothing stored says which pars were hurried until now, so the latest with no proof all count.
INSERT INTO hurried_pars (board, code, due_at)
SELECT o.board, min(g.board), 0
FROM (SELECT game, board FROM open_pars WHERE solved ORDER BY started_at DESC LIMIT 10000) o JOIN games g ON g.id = o.game
GROUP BY o.board;
