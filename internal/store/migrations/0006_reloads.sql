-- The catalog lines of an offer that was open when a reload took one of them away.
ALTER TABLE offers ADD COLUMN wares TEXT ;

-- The servers that share the database, so that a reload reaches them all and hears from each.
CREATE TABLE servers (
    id          TEXT PRIMARY KEY,
    name        TEXT NOT NULL,
    alive_until BIGINT NOT NULL,
    asked       BIGINT NOT NULL, -- the last reload that it has asked for or knows of
    done        BIGINT NOT NULL, -- the last that it has made
    report      TEXT NOT NULL    -- what came of that
);
