-- An analysis and its Updates share their corrections. These stay for as long as one of those runs does.
CREATE TABLE corrections (
    first_run_id TEXT NOT NULL,
    node_key TEXT NOT NULL, -- a hash of the node's id, which may be too long for an index
    format BIGINT NOT NULL,
    body TEXT NOT NULL, -- the id and its labels, which are none once the correction is withdrawn
    PRIMARY KEY (first_run_id, node_key)
);
