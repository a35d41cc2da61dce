-- Whether the holder is a worker process, whose run another worker takes over if it dies. A command's run stops.
ALTER TABLE runs ADD COLUMN held_by_worker BIGINT NOT NULL DEFAULT 0;
-- Of a stopped run: request, cap or process_ended.
ALTER TABLE runs ADD COLUMN stop_cause TEXT;
-- Whether whoever works on the run asks again the items that ended in a service error.
ALTER TABLE runs ADD COLUMN retry_failed BIGINT NOT NULL DEFAULT 0;

-- The blob of weights that each of a run's agents predicted with.
CREATE TABLE run_weights (
    run_id TEXT NOT NULL REFERENCES runs (id),
    agent TEXT NOT NULL,
    blob_id TEXT NOT NULL,
    PRIMARY KEY (run_id, agent)
);
