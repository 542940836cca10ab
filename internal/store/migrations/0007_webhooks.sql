-- A webhook of the configuration, from its first delivery on. Its URL and secret are never stored.
CREATE TABLE webhooks (
    agora      TEXT NOT NULL,
    webhook    TEXT NOT NULL,
    last_seq   BIGINT NOT NULL,
    dropped    BIGINT NOT NULL,  -- deliveries that newer ones pushed out before they were delivered
    disabled   BOOLEAN NOT NULL, -- its receiver has answered 410
    rest_until BIGINT,           -- nothing is sent before this, after a failure
    PRIMARY KEY (agora, webhook)
);

CREATE TABLE webhook_deliveries (
    agora        TEXT NOT NULL,
    webhook      TEXT NOT NULL,
    seq          BIGINT NOT NULL,
    id           TEXT NOT NULL,
    type         TEXT NOT NULL,
    status       TEXT NOT NULL,
    attempts     BIGINT NOT NULL,
    error        TEXT NOT NULL,
    at           BIGINT NOT NULL,
    attempted_at BIGINT,
    due_at       BIGINT NOT NULL, -- 0 before the first attempt, so that retries do not hold up new deliveries
    ends_at      BIGINT NOT NULL, -- when it is given up, or when it was delivered or failed
    body         TEXT NOT NULL,
    PRIMARY KEY (agora, webhook, seq)
);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (agora, webhook, status, due_at, seq);
CREATE INDEX webhook_deliveries_age ON webhook_deliveries (agora, ends_at);
