-- PostgreSQL fills it in by itself, and lets no requester name another. In SQLite it stays empty.
ALTER TABLE requests ADD COLUMN database_user TEXT NOT NULL DEFAULT '';

CREATE INDEX requests_by_date ON requests (date);

-- The outcomes of a date that has come to rest, packed into one value, so that a page of dates is a few rows. A row
-- counts only while its run has this end and this many answered requests.
CREATE TABLE packed_outcomes (
    date TEXT PRIMARY KEY,
    ended BIGINT NOT NULL,
    answered INTEGER NOT NULL,
    outcomes BYTEA NOT NULL
);
