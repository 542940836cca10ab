-- What each owner's buyers hold, and what they have spent in one period. The ledger moves the row to another period,
-- and sums "spent" afresh from the receipts, when time has passed or the configuration has changed.
CREATE TABLE owner_accounts (
    agora        TEXT NOT NULL,
    owner        TEXT NOT NULL,
    name         TEXT NOT NULL,
    period_start BIGINT NOT NULL,
    period_end   BIGINT NOT NULL, -- the first moment after the period
    spent        BIGINT NOT NULL, -- the period's receipts, less their refunds
    held         BIGINT NOT NULL, -- all pending holds, whenever they were made
    PRIMARY KEY (agora, owner)
);

-- Receipts are found by their parties' ids and their time. indexHistory fills these in for older rows.
ALTER TABLE receipts ADD COLUMN buyer TEXT NOT NULL DEFAULT '';
ALTER TABLE receipts ADD COLUMN seller TEXT NOT NULL DEFAULT '';
ALTER TABLE receipts ADD COLUMN at BIGINT NOT NULL DEFAULT 0;
-- The approval that a purchase waited for, if any.
ALTER TABLE receipts ADD COLUMN approval TEXT NOT NULL DEFAULT '';
-- The owner that the buyer had when it bought, and as JSON the limit that the purchase was checked against.
ALTER TABLE receipts ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE receipts ADD COLUMN allowance TEXT NOT NULL DEFAULT 'null';
CREATE INDEX receipts_owner ON receipts (agora, owner, seq) WHERE owner <> '';
CREATE INDEX receipts_period ON receipts (agora, owner, at) WHERE owner <> '';
CREATE INDEX refunds_time ON refunds (agora, at, receipt, seq);

-- Approvals are listed by their owner and their status.
ALTER TABLE processes ADD COLUMN approval_owner TEXT NOT NULL DEFAULT '';
ALTER TABLE processes ADD COLUMN approval_status TEXT NOT NULL DEFAULT '';
CREATE INDEX processes_approvals ON processes (agora, seq) WHERE kind = 'approval';
