-- The number of the owner's token with which an agent's token was created, or 0. The two are revoked together.
ALTER TABLE tokens ADD COLUMN issuer BIGINT NOT NULL DEFAULT 0;
