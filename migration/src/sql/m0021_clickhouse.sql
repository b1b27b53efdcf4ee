-- What PostgreSQL knows of the figures once they are in ClickHouse. Until then these tables are empty.
-- Times that are compared with those of clicks are Unix seconds.
CREATE TABLE clickhouse (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    last_shipment bigint NOT NULL DEFAULT 0,
    checked_on    text NOT NULL DEFAULT '', -- the server and table on which last_shipment was known to be the last
    -- Earlier clicks are stored as sums only, and earlier visits have been added to the sums.
    closed_until  bigint NOT NULL DEFAULT 0,
    rolled_until  bigint NOT NULL DEFAULT 0,
    tidyings      bigint NOT NULL DEFAULT 0,
    tidy_after    timestamptz NOT NULL DEFAULT now(),
    -- The shipments that are `copying` have been added to link_totals as far as this link.
    copy_round    bigint NOT NULL DEFAULT 0,
    copied_to     bigint NOT NULL DEFAULT 0,
    copy_after    timestamptz NOT NULL DEFAULT now()
);

-- Each row in ClickHouse names its shipment. It counts if that is at most last_shipment, and not `begun` or `void`
-- here. A shipment that has been copied to link_totals has no row.
CREATE TABLE shipments (
    id        bigint PRIMARY KEY,
    through   bigint, -- the last of a run that is void because this database, restored or promoted, never knew it
    state     text NOT NULL CHECK (state IN ('begun', 'void', 'stored', 'copying')),
    row_count bigint NOT NULL DEFAULT 0,
    earliest  bigint NOT NULL DEFAULT 0,
    begun_at  timestamptz NOT NULL DEFAULT now()
);

-- Rows in ClickHouse are sorted by workspace, so all of a link's stay under the one that it had first: its home.
-- These are the links that are somewhere else.
CREATE TABLE link_homes (
    link_id   bigint PRIMARY KEY,
    home      bigint NOT NULL,
    now_in    bigint, -- null in the trash, and after it
    forgotten boolean NOT NULL DEFAULT false -- its rows wait to be erased
);
CREATE INDEX ON link_homes (home);
CREATE INDEX ON link_homes (now_in);

CREATE FUNCTION note_home() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM clickhouse) THEN
        INSERT INTO link_homes VALUES (old.link_id, coalesce(old.user_id, 0), new.user_id, TG_OP = 'DELETE')
        ON CONFLICT (link_id) DO UPDATE SET now_in = excluded.now_in, forgotten = excluded.forgotten;
        DELETE FROM link_homes WHERE link_id = old.link_id AND home = now_in;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER home_left AFTER UPDATE OF user_id ON link_totals
    FOR EACH ROW WHEN (old.user_id IS DISTINCT FROM new.user_id) EXECUTE FUNCTION note_home();
CREATE TRIGGER home_lost AFTER DELETE ON link_totals FOR EACH ROW EXECUTE FUNCTION note_home();

-- The reset whose earlier rows ClickHouse no longer has.
ALTER TABLE link_resets ADD erased timestamptz;
CREATE INDEX link_resets_to_erase ON link_resets (link_id) WHERE erased IS DISTINCT FROM at;
