-- `digest` is the key's SHA-256; the key itself is stored nowhere. `rate` is in requests a minute.
CREATE TABLE api_keys (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    rate INTEGER NOT NULL,
    created BIGINT NOT NULL,
    created_by TEXT NOT NULL,
    revoked BIGINT
);

-- Use that came through the HTTP API. `names` is as in usage_subjects; it may be too long for an index, so `digest`
-- stands for it there.
CREATE TABLE usage_reports (
    day TEXT NOT NULL,
    digest TEXT NOT NULL,
    reader TEXT NOT NULL,
    names BYTEA NOT NULL,
    queries BIGINT NOT NULL,
    PRIMARY KEY (day, digest, reader)
);
