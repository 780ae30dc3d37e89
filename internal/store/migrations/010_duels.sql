ALTER TABLE matches ADD COLUMN duel BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE matches ADD COLUMN computer INTEGER NOT NULL DEFAULT 0;        -- its level, or 0 if it does not play
ALTER TABLE matches ADD COLUMN computer_line TEXT NOT NULL DEFAULT 'null'; -- JSON: its moves and their times
