-- The long lists of conversations, a few elements to a row. A page is never changed.
-- A conversation's body names its pages, and so does the body of an event with its summary.
CREATE TABLE pages (
    agora      TEXT NOT NULL,
    mission    BIGINT NOT NULL,
    list       TEXT NOT NULL,
    number     BIGINT NOT NULL,
    last_event BIGINT, -- once the conversation is gone: no later event names the page
    body       TEXT NOT NULL,
    PRIMARY KEY (agora, mission, list, number)
);
CREATE INDEX pages_unused ON pages (agora, last_event) WHERE last_event IS NOT NULL;

-- While all of an agora's buyers are being started, a few in each transaction: the id of the next.
ALTER TABLE agoras ADD COLUMN starting TEXT NOT NULL DEFAULT '';
