CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    message TEXT NOT NULL,
    since BIGINT NOT NULL,
    drained INTEGER NOT NULL
);

-- A row stands for `step` milliseconds from `taken`. Traffic is in bytes per second.
CREATE TABLE host_samples (
    host TEXT NOT NULL,
    taken BIGINT NOT NULL,
    step INTEGER NOT NULL,
    cores INTEGER NOT NULL,
    cpu_percent DOUBLE PRECISION NOT NULL,
    load_average DOUBLE PRECISION NOT NULL,
    memory_total BIGINT NOT NULL,
    memory_available BIGINT NOT NULL,
    disk_total BIGINT NOT NULL,
    disk_available BIGINT NOT NULL,
    swap_total BIGINT NOT NULL,
    swap_used BIGINT NOT NULL,
    disk_read BIGINT NOT NULL,
    disk_written BIGINT NOT NULL,
    network_received BIGINT NOT NULL,
    network_sent BIGINT NOT NULL,
    device_fault TEXT NOT NULL,
    PRIMARY KEY (host, taken, step)
);

CREATE INDEX host_samples_by_step ON host_samples (step, taken);

-- Only the present table of each host that answers: arguments have no history.
CREATE TABLE host_processes (
    host TEXT NOT NULL,
    id INTEGER NOT NULL,
    name TEXT NOT NULL,
    executable TEXT NOT NULL,
    arguments TEXT NOT NULL,
    cpu_percent DOUBLE PRECISION NOT NULL,
    memory BIGINT NOT NULL,
    attempt BIGINT,
    PRIMARY KEY (host, id)
);

CREATE TABLE backlog_samples (
    taken BIGINT PRIMARY KEY,
    ready INTEGER NOT NULL,
    running INTEGER NOT NULL
);
