-- The summaries of conversations whose period is over. Their entries stay where they were.
CREATE TABLE past_missions (
    agora   TEXT NOT NULL,
    mission BIGINT NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (agora, mission)
);

-- What each seller has asked and got for each thing, in this period and the last.
CREATE TABLE period_prices (
    agora  TEXT NOT NULL,
    period BIGINT NOT NULL,
    goods  TEXT NOT NULL,
    seller TEXT NOT NULL,
    body   TEXT NOT NULL,
    PRIMARY KEY (agora, period, goods, seller)
);
