-- Apart from `runs`, so that a backup also restores the names of the recorded runs, which a new server already has.
CREATE TABLE run_names (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    name TEXT NOT NULL
);

-- The uploaded files that an analysis was started from.
CREATE TABLE run_uploads (
    run_id TEXT NOT NULL REFERENCES runs (id),
    blob_id TEXT NOT NULL,
    PRIMARY KEY (run_id, blob_id)
);

-- Such a run is hidden at once. Its row goes last, after all that belongs to it.
ALTER TABLE runs ADD COLUMN deleted BIGINT NOT NULL DEFAULT 0;

-- To find the other users of a blob, and to count a run's failed requests, without reading every row.
CREATE INDEX events_with_blobs ON events (blob_id) WHERE blob_id IS NOT NULL;
CREATE INDEX failed_grades ON grades (run_id) WHERE summary LIKE '%"outcome":"service_error"%';
