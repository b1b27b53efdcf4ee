-- Marks the journal files that belong to this database.
CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    id       uuid NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO installation DEFAULT VALUES;

-- The change feed. A node reads the rows whose transaction its last snapshot did not see, so a late commit is not missed.
CREATE TABLE changes (
    xid    xid8 NOT NULL DEFAULT pg_current_xact_id(),
    at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    change jsonb NOT NULL
);
CREATE INDEX changes_by_xid ON changes (xid);

-- How far each journal file has been counted. Rows outlive their files, so that a copy of one is not counted again.
CREATE TABLE journal_positions (
    file     uuid PRIMARY KEY,
    position bigint NOT NULL
);
