-- What only a store in PostgreSQL has. It runs after every migration, so each statement has to bear being repeated.

-- It has no rows: every writer locks it first.
CREATE TABLE IF NOT EXISTS write_lock ();

-- One row: who may be the controller. `holder` is the application_name of that process's connections.
CREATE TABLE IF NOT EXISTS lease (
    holder TEXT NOT NULL,
    epoch BIGINT NOT NULL,
    renewed TIMESTAMPTZ NOT NULL
);

INSERT INTO lease SELECT '', 0, now() WHERE NOT EXISTS (SELECT 1 FROM lease);

ALTER TABLE requests ALTER COLUMN database_user SET DEFAULT session_user;
