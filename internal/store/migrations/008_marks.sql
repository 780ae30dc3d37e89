-- The marks that teachers have set by hand.
CREATE TABLE marks (
    class      BIGINT NOT NULL,
    player     BIGINT NOT NULL,
    title_key  TEXT NOT NULL,
    title      TEXT NOT NULL,
    hundredths INTEGER,         -- of a percent, or NULL for a student who is excused
    set_at     BIGINT NOT NULL, -- by the database's clock
    PRIMARY KEY (class, player, title_key),
    FOREIGN KEY (class, player) REFERENCES students ON DELETE CASCADE
) /*sqlite WITHOUT ROWID */;

ALTER TABLE games ADD COLUMN voided_at BIGINT; -- by the database's clock; NULL is earlier than any set mark
ALTER TABLE games ADD COLUMN voided_by_pattern BOOLEAN NOT NULL DEFAULT FALSE;

-- How often staff have replaced the player's ways to sign in.
ALTER TABLE players ADD COLUMN resets INTEGER NOT NULL DEFAULT 0;
