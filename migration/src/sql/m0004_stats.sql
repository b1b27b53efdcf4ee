-- One row for each link, kept in step with `links` by the triggers below.
CREATE TABLE link_totals (
    link_id bigint PRIMARY KEY,
    user_id bigint NOT NULL,
    clicks  bigint NOT NULL DEFAULT 0,
    bots    bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE FUNCTION add_link_totals() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO link_totals (link_id, user_id, clicks) SELECT id, user_id, imported_clicks FROM added;
    RETURN NULL;
END $$;
CREATE TRIGGER add_totals AFTER INSERT ON links REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION add_link_totals();
