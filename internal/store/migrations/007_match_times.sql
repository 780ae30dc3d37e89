-- closes_at is when the last player's time ends, and due_at when everybody else's does.
ALTER TABLE matches ADD COLUMN due_at BIGINT;
UPDATE matches SET due_at = closes_at;
CREATE INDEX matches_due ON matches (due_at) WHERE NOT settled;
CREATE INDEX matches_racing ON matches (opens_at) WHERE NOT settled AND kind = 'race';

-- Times run from the opening, and not from the start of each entry.
ALTER TABLE matches ADD COLUMN common_start BOOLEAN NOT NULL DEFAULT FALSE;

-- These are JSON, with players by their IDs. The column section has one on each line.
ALTER TABLE matches ADD COLUMN extra TEXT NOT NULL DEFAULT 'null';    -- extra time, in nanoseconds
ALTER TABLE matches ADD COLUMN only_for TEXT NOT NULL DEFAULT 'null'; -- the only players who may enter
ALTER TABLE matches ADD COLUMN roll TEXT NOT NULL DEFAULT 'null';     -- who was set it, kept when the roster changes after its close

ALTER TABLE entries ADD COLUMN gone_at BIGINT;                           -- when a racer was first seen to be away
ALTER TABLE entries ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT FALSE; -- a guest's, who turned out to have another

-- A review is of the line that scored. These are of another, and are made again when asked for.
DELETE FROM reviews WHERE game IN (
    SELECT g.id FROM games g JOIN reviews r ON r.game = g.id
    WHERE g.mode = 'match' AND g.cleared < (SELECT max(cleared) FROM events WHERE game = g.id));
