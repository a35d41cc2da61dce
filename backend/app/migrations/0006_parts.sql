-- A blob that is too large for one row, in numbered parts. Each is compressed with zlib.
CREATE TABLE parts (
    id TEXT NOT NULL,
    number BIGINT NOT NULL,
    created BIGINT NOT NULL, -- Unix seconds
    body BYTEA NOT NULL,
    PRIMARY KEY (id, number)
);

-- Of such a blob, whose own body is empty: its parts, and how many bytes they unpack to.
ALTER TABLE blobs ADD COLUMN parts_id TEXT;
ALTER TABLE blobs ADD COLUMN parts_bytes BIGINT;
CREATE INDEX blobs_in_parts ON blobs (parts_id) WHERE parts_id IS NOT NULL;

-- The blob with those of an event's lists that grow with the graph. Its body then has them empty.
ALTER TABLE events ADD COLUMN blob_id TEXT;
