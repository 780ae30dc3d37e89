-- Which player each browser's cookie signs in as.
CREATE TABLE browsers (
    hash       TEXT PRIMARY KEY, -- of the cookie, which is never stored
    player     BIGINT NOT NULL REFERENCES players ON DELETE CASCADE,
    method     TEXT NOT NULL,
    stays      BOOLEAN NOT NULL, -- it outlasts the browser's window, and an idle half hour
    expires_at BIGINT NOT NULL
) /*sqlite WITHOUT ROWID */;
CREATE INDEX browsers_by_player ON browsers (player);
CREATE INDEX browsers_by_expiry ON browsers (expires_at);
