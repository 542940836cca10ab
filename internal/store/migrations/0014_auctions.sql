-- The standing bids and asks of open auctions, each with the money or the stock that it reserves.
CREATE TABLE quotes (
    agora    TEXT NOT NULL,
    auction  BIGINT NOT NULL,  -- the number of its process
    agent    TEXT NOT NULL,
    side     TEXT NOT NULL,    -- bid or ask
    price    BIGINT NOT NULL,  -- 0 while a proxy names none
    tiebreak BIGINT NOT NULL,
    proxy    BOOLEAN NOT NULL, -- the market quotes for a built-in agent, up to its bound
    bound    BIGINT NOT NULL,  -- also the money that a bid reserves
    mission  BIGINT NOT NULL,  -- 0 for an ask
    hidden   TEXT NOT NULL,    -- the owner against whose limit a sealed bid counts
    leg      TEXT NOT NULL,    -- JSON: what is reserved
    PRIMARY KEY (agora, auction, agent)
);
CREATE INDEX quotes_book ON quotes (agora, auction, side, price);
CREATE INDEX quotes_mission ON quotes (agora, mission);
CREATE INDEX quotes_hidden ON quotes (agora, hidden) WHERE hidden <> '';

CREATE INDEX processes_auctions ON processes (agora, seq) WHERE kind = 'auction';
