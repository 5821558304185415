-- Instants are milliseconds since 1970 in UTC; dates are YYYY-MM-DD. The SQL suits SQLite and PostgreSQL alike.
CREATE TABLE store_info (
    id TEXT NOT NULL,
    version INTEGER NOT NULL
);

-- One row: the controller that holds the project, or held it last.
CREATE TABLE controller (
    epoch BIGINT NOT NULL,
    machine TEXT NOT NULL,
    process BIGINT NOT NULL,
    next_start BIGINT,
    last_scheduled BIGINT
);

CREATE TABLE revisions (
    id BIGINT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    last_seen BIGINT NOT NULL,
    document TEXT NOT NULL
);

CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    bytes BYTEA NOT NULL
);

CREATE TABLE revision_files (
    revision BIGINT NOT NULL REFERENCES revisions (id),
    path TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES contents (digest),
    PRIMARY KEY (revision, path)
);

CREATE TABLE runs (
    date TEXT PRIMARY KEY,
    revision BIGINT NOT NULL REFERENCES revisions (id),
    state TEXT NOT NULL,
    policy TEXT NOT NULL,
    started BIGINT NOT NULL,
    ended BIGINT,
    message TEXT NOT NULL
);

CREATE TABLE tasks (
    date TEXT NOT NULL REFERENCES runs (date),
    job TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    retries_used INTEGER NOT NULL,
    not_before BIGINT,
    note TEXT NOT NULL,
    PRIMARY KEY (date, job)
);

-- Priorities for one date only, which need not have a run yet.
CREATE TABLE priorities (
    date TEXT NOT NULL,
    job TEXT NOT NULL,
    priority INTEGER NOT NULL,
    PRIMARY KEY (date, job)
);

CREATE TABLE forecasts (
    date TEXT NOT NULL REFERENCES runs (date),
    job TEXT NOT NULL,
    host TEXT NOT NULL,
    starts BIGINT NOT NULL,
    ends BIGINT NOT NULL,
    PRIMARY KEY (date, job)
);

-- `collected` is 1 once the whole log has come back from the host.
CREATE TABLE attempts (
    id BIGINT PRIMARY KEY,
    date TEXT NOT NULL REFERENCES runs (date),
    job TEXT NOT NULL,
    number INTEGER NOT NULL,
    host TEXT NOT NULL,
    revision BIGINT NOT NULL REFERENCES revisions (id),
    state TEXT NOT NULL,
    started BIGINT NOT NULL,
    ended BIGINT,
    exit_status INTEGER,
    stop TEXT NOT NULL,
    message TEXT NOT NULL,
    collected INTEGER NOT NULL DEFAULT 0,
    UNIQUE (date, job, number)
);

CREATE INDEX attempts_by_job ON attempts (job, id);

CREATE INDEX attempts_uncollected ON attempts (id) WHERE collected = 0;

CREATE TABLE log_chunks (
    attempt BIGINT NOT NULL REFERENCES attempts (id),
    position BIGINT NOT NULL,
    bytes BYTEA NOT NULL,
    PRIMARY KEY (attempt, position)
);

-- The jobs that someone has agreed to run. The schedule holds every other.
CREATE TABLE accepted_jobs (
    job TEXT PRIMARY KEY
);

-- `refusal` says why the controller did not carry a handled request out.
CREATE TABLE requests (
    id BIGINT PRIMARY KEY,
    made BIGINT NOT NULL,
    requester TEXT NOT NULL,
    kind TEXT NOT NULL,
    date TEXT NOT NULL,
    subject TEXT NOT NULL,
    priority INTEGER,
    policy TEXT,
    handled BIGINT,
    refusal TEXT
);

CREATE INDEX requests_open ON requests (id) WHERE handled IS NULL;

CREATE TABLE alerts (
    id BIGINT PRIMARY KEY,
    raised BIGINT NOT NULL,
    message TEXT NOT NULL
);

CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    message TEXT NOT NULL,
    since BIGINT NOT NULL
);

CREATE TABLE host_samples (
    host TEXT NOT NULL,
    taken BIGINT NOT NULL,
    cores INTEGER NOT NULL,
    cpu_percent DOUBLE PRECISION NOT NULL,
    load_average DOUBLE PRECISION NOT NULL,
    memory_total BIGINT NOT NULL,
    memory_available BIGINT NOT NULL,
    disk_total BIGINT NOT NULL,
    disk_available BIGINT NOT NULL,
    PRIMARY KEY (taken, host)
);

CREATE TABLE backlog_samples (
    taken BIGINT PRIMARY KEY,
    ready INTEGER NOT NULL,
    running INTEGER NOT NULL
);
