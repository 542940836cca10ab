-- Where the money of each order is. A receipt's total is held + paid_out + its refunds.
CREATE TABLE escrows (
    agora     TEXT NOT NULL,
    receipt   BIGINT NOT NULL,
    seller    TEXT NOT NULL,
    held      BIGINT NOT NULL,
    paid_out  BIGINT NOT NULL,
    restocked BOOLEAN NOT NULL, -- the goods never left, and are in stock again
    PRIMARY KEY (agora, receipt)
);
CREATE INDEX escrows_held ON escrows (agora, seller, held) WHERE held > 0;

-- What orders have paid out to each seller: billions * 1000000000 + rest minor units. One column could overflow.
CREATE TABLE balances (
    agora    TEXT NOT NULL,
    seller   TEXT NOT NULL,
    billions BIGINT NOT NULL,
    rest     BIGINT NOT NULL,
    PRIMARY KEY (agora, seller)
);

-- Orders are processes, and are also found by their status and their two parties.
ALTER TABLE processes ADD COLUMN order_seller TEXT NOT NULL DEFAULT '';
ALTER TABLE processes ADD COLUMN order_status TEXT NOT NULL DEFAULT '';
CREATE INDEX processes_orders ON processes (agora, seq) WHERE kind = 'order';
CREATE INDEX processes_buying ON processes (agora, agent, seq) WHERE open AND kind = 'order';
CREATE INDEX processes_selling ON processes (agora, order_seller, seq) WHERE open AND kind = 'order';
