-- Running totals over closed orders, which an audit works out afresh. The package reputation explains the columns.
CREATE TABLE dealings (
    agora     TEXT NOT NULL,
    seller    TEXT NOT NULL,
    customer  TEXT NOT NULL,
    orders    BIGINT NOT NULL,
    completed BIGINT NOT NULL,
    on_time   BIGINT NOT NULL,
    good      BIGINT NOT NULL,
    bad       BIGINT NOT NULL,
    weight    BIGINT NOT NULL,
    earned    BIGINT NOT NULL,
    ratings   BIGINT NOT NULL,
    stars     BIGINT NOT NULL,
    PRIMARY KEY (agora, seller, customer)
);

CREATE TABLE reputations (
    agora     TEXT NOT NULL,
    seller    TEXT NOT NULL,
    orders    BIGINT NOT NULL,
    completed BIGINT NOT NULL,
    on_time   BIGINT NOT NULL,
    good      BIGINT NOT NULL,
    bad       BIGINT NOT NULL,
    raters    BIGINT NOT NULL,
    stars     BIGINT NOT NULL,
    PRIMARY KEY (agora, seller)
);
