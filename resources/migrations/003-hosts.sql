CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    message TEXT NOT NULL,
    since BIGINT NOT NULL,
    drained INTEGER NOT NULL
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
