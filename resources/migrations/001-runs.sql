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
    message TEXT NOT NULL,
    backfill INTEGER NOT NULL
);

CREATE TABLE tasks (
    date TEXT NOT NULL REFERENCES runs (date),
    job TEXT NOT NULL,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    retries_used INTEGER NOT NULL,
    not_before BIGINT,
    note TEXT NOT NULL,
    awaited_since BIGINT,
    PRIMARY KEY (date, job)
);

-- Priorities for one date only, which need not have a run yet.
CREATE TABLE priorities (
    date TEXT NOT NULL,
    job TEXT NOT NULL,
    priority INTEGER NOT NULL,
    PRIMARY KEY (date, job)
);

-- Likewise, the jobs that a person keeps from starting.
CREATE TABLE holds (
    date TEXT NOT NULL,
    job TEXT NOT NULL,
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
    cpu_time BIGINT,
    peak_memory BIGINT,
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

-- `refusal` says why the controller did not carry a handled request out. `jobs` has a name on each line.
CREATE TABLE requests (
    id BIGINT PRIMARY KEY,
    made BIGINT NOT NULL,
    requester TEXT NOT NULL,
    kind TEXT NOT NULL,
    date TEXT NOT NULL,
    subject TEXT NOT NULL,
    priority INTEGER,
    policy TEXT,
    reason TEXT NOT NULL,
    jobs TEXT NOT NULL,
    repeats_successes INTEGER NOT NULL,
    handled BIGINT,
    refusal TEXT
);

CREATE INDEX requests_open ON requests (id) WHERE handled IS NULL;

-- `sent` is 1 once the alert has gone to the project's command and webhook, or never will.
CREATE TABLE alerts (
    id BIGINT PRIMARY KEY,
    raised BIGINT NOT NULL,
    message TEXT NOT NULL,
    cause TEXT UNIQUE,
    date TEXT,
    job TEXT NOT NULL,
    host TEXT NOT NULL,
    sent INTEGER NOT NULL DEFAULT 0
);

-- How an alert's way to the command or the webhook stands. `fault` is that of the latest try.
CREATE TABLE alert_deliveries (
    alert BIGINT NOT NULL REFERENCES alerts (id),
    channel TEXT NOT NULL,
    state TEXT NOT NULL,
    tries INTEGER NOT NULL,
    tried BIGINT NOT NULL,
    fault TEXT NOT NULL,
    PRIMARY KEY (alert, channel)
);

CREATE INDEX alerts_unsent ON alerts (id) WHERE sent = 0;

-- What stays of the attempts of thinned dates: those from which a job's age and length are learnt.
CREATE TABLE kept_attempts (
    id BIGINT PRIMARY KEY,
    job TEXT NOT NULL,
    host TEXT NOT NULL,
    state TEXT NOT NULL,
    started BIGINT NOT NULL,
    ended BIGINT,
    cpu_time BIGINT,
    peak_memory BIGINT
);

CREATE INDEX kept_attempts_by_job ON kept_attempts (job, id);

-- Without these two, dropping a revision would read whole tables while it holds the write lock.
CREATE INDEX attempts_by_revision ON attempts (revision);

CREATE INDEX revision_files_by_digest ON revision_files (digest);
