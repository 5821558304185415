-- Only the latest poll of each Slurm host that answers.
CREATE TABLE cluster_nodes (
    host TEXT NOT NULL,
    place INTEGER NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    reason TEXT NOT NULL,
    takes_jobs INTEGER NOT NULL,
    cpus INTEGER NOT NULL,
    cpus_allocated INTEGER NOT NULL,
    memory BIGINT NOT NULL,
    memory_allocated BIGINT NOT NULL,
    PRIMARY KEY (host, place)
);

CREATE TABLE cluster_jobs (
    host TEXT NOT NULL,
    attempt BIGINT NOT NULL,
    job_id TEXT NOT NULL,
    node TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (host, attempt)
);
