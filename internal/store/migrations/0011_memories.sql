-- What built-in traders have learnt. It outlives their missions.
CREATE TABLE memories (
    agora TEXT NOT NULL,
    topic TEXT NOT NULL, -- such as an auction, by the id that it has in every period
    body  TEXT NOT NULL,
    PRIMARY KEY (agora, topic)
);
