-- The latest changes to an agora's agents and listings. A server that knows one version of the
-- roster reads here whom it must read again to know a later one.
CREATE TABLE roster_changes (
    agora    TEXT NOT NULL,
    seq      BIGINT NOT NULL,
    previous BIGINT NOT NULL, -- what agoras.roster was before the change
    agent    TEXT NOT NULL,
    PRIMARY KEY (agora, seq)
);
CREATE INDEX roster_changes_previous ON roster_changes (agora, previous);
