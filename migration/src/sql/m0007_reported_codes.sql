-- The code in a report's short URL.
ALTER TABLE reports ADD domain_id integer, ADD code text COLLATE "C";
UPDATE reports r SET domain_id = l.domain_id, code = l.code FROM links l WHERE l.id = r.link_id;
CREATE INDEX reports_by_code ON reports (domain_id, code) WHERE closed_at IS NULL;

-- An owner who deletes a reported link can give its code to another. The report goes with the code, or the admin would
-- block a link that is gone while the short URL went on working. A link has one open report at most.
CREATE FUNCTION move_report() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE reports SET link_id = NEW.link_id
    WHERE id = (SELECT min(id) FROM reports WHERE domain_id = NEW.domain_id AND code = NEW.code AND closed_at IS NULL)
      AND NOT EXISTS (SELECT FROM reports WHERE link_id = NEW.link_id AND closed_at IS NULL);
    RETURN NULL;
END $$;
CREATE TRIGGER claimed_again AFTER UPDATE OF link_id ON codes
    FOR EACH ROW WHEN (OLD.link_id IS NULL AND NEW.link_id IS NOT NULL) EXECUTE FUNCTION move_report();
