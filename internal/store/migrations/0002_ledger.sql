-- Approvals become processes with holds on the ledger. Their rows are moved by moveApprovals,
-- in Go, since the two databases read JSON differently. That also drops the old table.

-- Money, stock and offers that are reserved until their reason is settled.
CREATE TABLE holds (
    agora  TEXT NOT NULL,
    kind   TEXT NOT NULL, -- this and id are the reason, such as the approval a1
    id     TEXT NOT NULL,
    status TEXT NOT NULL, -- pending, posted or void
    legs   TEXT NOT NULL, -- JSON: the purchases that are reserved together
    PRIMARY KEY (agora, kind, id)
);

-- Money that went back. A receipt never changes.
CREATE TABLE refunds (
    agora   TEXT NOT NULL,
    receipt BIGINT NOT NULL,
    seq     BIGINT NOT NULL, -- counts a receipt's refunds
    total   BIGINT NOT NULL,
    at      BIGINT NOT NULL,
    PRIMARY KEY (agora, receipt, seq)
);

-- What the market sees through by itself. All columns but "body" are derived from it.
CREATE TABLE processes (
    agora   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    id      TEXT NOT NULL,
    seq     BIGINT NOT NULL, -- orders those of a kind
    agent   TEXT NOT NULL,   -- this and mission: the conversation that waits for it
    mission BIGINT NOT NULL,
    open    BOOLEAN NOT NULL,
    wake_at BIGINT,          -- a timer in market time
    due_at  BIGINT,          -- a timer in real time
    body    TEXT NOT NULL,
    PRIMARY KEY (agora, kind, id)
);
CREATE INDEX processes_open ON processes (agora, kind, seq) WHERE open;
CREATE INDEX processes_mission ON processes (agora, mission) WHERE open;
CREATE INDEX processes_wake ON processes (agora, wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX processes_due ON processes (agora, due_at) WHERE due_at IS NOT NULL;

-- An account's budget is fixed once it has been drawn on, even if all of that is refunded.
ALTER TABLE accounts ADD COLUMN drawn BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE accounts SET drawn = TRUE WHERE spent <> opening;

-- When an offer expires, in market time, and when it was made, in real time.
-- An offer from format 1 has no expiry here, and counts as made at the migration.
ALTER TABLE offers ADD COLUMN expires BIGINT;
ALTER TABLE offers ADD COLUMN at BIGINT;
