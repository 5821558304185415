-- What the query logs held. It is matched to jobs only when it is read, so it outlives both logs and renames.
-- One row. `version` rises with each change, so that two programs never count the same entries.
CREATE TABLE usage_info (
    version BIGINT NOT NULL
);

INSERT INTO usage_info (version) VALUES (0);

CREATE TABLE usage_users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL
);

-- All the names that one entry queried, a line each.
CREATE TABLE usage_subjects (
    id INTEGER PRIMARY KEY,
    names BYTEA NOT NULL
);

-- Both are arrays of little-endian 64-bit numbers. A count is a subject's id (22 bits), a user's (22) and the number
-- of queries (20). `seen` has a sorted fingerprint for each entry.
CREATE TABLE usage_days (
    day TEXT PRIMARY KEY,
    counts BYTEA NOT NULL,
    seen BYTEA NOT NULL
);

-- The last entries of logs that were still being written. The next reading replaces them.
CREATE TABLE usage_unfinished (
    source TEXT NOT NULL,
    day TEXT NOT NULL,
    subject INTEGER NOT NULL,
    reader INTEGER NOT NULL
);

-- `stamp` tells whether a file has changed; `method` holds the settings under which it was read.
CREATE TABLE usage_sources (
    name TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    method TEXT NOT NULL,
    form TEXT NOT NULL,
    title TEXT NOT NULL,
    entries BIGINT NOT NULL,
    repeated BIGINT NOT NULL,
    first_day TEXT,
    last_day TEXT,
    slow_only INTEGER NOT NULL
);

CREATE TABLE usage_skips (
    source TEXT NOT NULL,
    reason TEXT NOT NULL,
    lines BIGINT NOT NULL,
    first_line INTEGER NOT NULL,
    PRIMARY KEY (source, reason)
);

CREATE TABLE retirement_proposals (
    job TEXT PRIMARY KEY,
    since TEXT NOT NULL
);
