-- The outbox becomes every remote agent's mailbox: a message stays in it once it is published, so that
-- its agent can also fetch it. Earlier formats kept only what was not yet published.
ALTER TABLE agoras ADD COLUMN published BIGINT NOT NULL DEFAULT 0; -- the last message that the broker has taken
ALTER TABLE outbox ADD COLUMN resent BOOLEAN NOT NULL DEFAULT FALSE; -- a second copy, for the broker alone
CREATE INDEX outbox_agent ON outbox (agora, agent, seq);
CREATE INDEX outbox_age ON outbox (agora, at);

-- The agents that have used HTTP since they were last heard over MQTT.
CREATE TABLE pollers (
    agora        TEXT NOT NULL,
    agent        TEXT NOT NULL,
    sends        BOOLEAN NOT NULL, -- its last message came over HTTP
    sent_after   BIGINT NOT NULL,  -- the end of the outbox once that message was taken
    read_through BIGINT NOT NULL,  -- its highest cursor
    online_until BIGINT,           -- NULL until it polls
    PRIMARY KEY (agora, agent)
);
