-- Whose each buyer is. Only a name that has or had an owner has a row. Owners are ids.
CREATE TABLE ownerships (
    agora          TEXT NOT NULL,
    agent          TEXT NOT NULL,
    owner          TEXT NOT NULL,
    deleted        BOOLEAN NOT NULL,
    transfers      BIGINT NOT NULL,
    former_mission BIGINT NOT NULL, -- the conversation that it had under former_owner, or 0
    former_owner   TEXT NOT NULL,
    PRIMARY KEY (agora, agent)
);
CREATE INDEX ownerships_by_owner ON ownerships (agora, owner, agent);

-- Which owner may see an event: one by its id, all ('*') or none ('').
ALTER TABLE events ADD COLUMN audience TEXT NOT NULL DEFAULT '';
CREATE INDEX events_by_audience ON events (agora, audience, seq) WHERE audience <> '';
