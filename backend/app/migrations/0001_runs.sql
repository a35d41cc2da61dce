-- This SQL is common to SQLite and PostgreSQL. Each `format` is the version of the JSON beside it.

CREATE TABLE datasets (
    id TEXT PRIMARY KEY, -- a hash of the contents
    format BIGINT NOT NULL,
    body TEXT NOT NULL,
    layout TEXT
);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    created TEXT NOT NULL,
    format BIGINT NOT NULL,
    spec TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    progress TEXT NOT NULL,
    -- The tokens that count against a cap: those used, and those of unanswered requests at their worst.
    committed TEXT NOT NULL,
    stop_requested BIGINT NOT NULL DEFAULT 0,
    -- The process that is working on the run, and until when (in Unix milliseconds) it is believed to be alive.
    holder TEXT,
    lease_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE events (
    run_id TEXT NOT NULL REFERENCES runs (id),
    sequence BIGINT NOT NULL,
    format BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (run_id, sequence)
);

-- Derived from the events, so that a report need not read every prompt. Grading again rewrites it.
CREATE TABLE grades (
    run_id TEXT NOT NULL REFERENCES runs (id),
    item_id TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    format BIGINT NOT NULL,
    summary TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (run_id, item_id)
);

CREATE TABLE cached_replies (
    request_hash TEXT PRIMARY KEY,
    format BIGINT NOT NULL,
    body TEXT NOT NULL
);

-- Features belong to their data set. The other kinds are caches, or uploads that expire.
CREATE TABLE blobs (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    format BIGINT NOT NULL,
    created BIGINT NOT NULL, -- Unix seconds
    body BYTEA NOT NULL,
    PRIMARY KEY (kind, id)
);
