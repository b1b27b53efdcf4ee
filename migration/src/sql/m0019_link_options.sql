-- Each is null where it is not set, which is also what an older node writes.
ALTER TABLE links
    ADD forward_path boolean CHECK (forward_path),
    ADD members_only boolean CHECK (members_only),
    ADD redirect_status smallint, -- null for 302
    ADD preview jsonb,
    ADD notes text,
    ADD external_id text;
CREATE UNIQUE INDEX links_by_external_id ON links (coalesce(workspace_id, user_id), external_id)
    WHERE external_id IS NOT NULL;

ALTER TABLE domains ADD other_hosts text[] NOT NULL DEFAULT '{}';
ALTER TABLE reports ADD preview jsonb; -- the link's card when it was first reported

ALTER TABLE link_trash ADD deleted_at timestamptz NOT NULL DEFAULT now();
CREATE INDEX ON link_trash (workspace_id, keep_until);
CREATE INDEX ON link_trash (deleted_by, keep_until);

-- Blocks apply to a card's image too.
CREATE OR REPLACE FUNCTION link_urls(link links) RETURNS text[] LANGUAGE sql IMMUTABLE STRICT AS $$
    SELECT array_remove(ARRAY[link.url, link.fallback_url] || ARRAY(
        SELECT target ->> 'url'
        FROM jsonb_array_elements(coalesce(link.rules, '[]') || coalesce(link.split, '[]')) AS target
    ) || ARRAY[link.preview ->> 'image'], NULL)
$$;

-- A code's first segment belongs to one workspace. The codes under `docs` lie between `docs/` and `docs0`.
CREATE INDEX codes_with_slashes ON codes (domain_id, folded) WHERE strpos(folded, '/') > 0;

-- The workspaces with a code at or under the first segment of `fold`; null stands for codes that are nobody's. It is
-- empty while no code there, nor `fold`, has a slash: `code_is_in_the_way` then says all.
CREATE FUNCTION segment_holders(domain integer, fold text) RETURNS bigint[]
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
DECLARE
    segment text COLLATE "C" := split_part(fold, '/', 1);
    holders bigint[];
BEGIN
    holders := ARRAY(
        SELECT user_id FROM codes
        WHERE domain_id = domain AND strpos(folded, '/') > 0 AND folded > segment || '/' AND folded < segment || '0'
        LIMIT 1);
    IF holders = '{}' AND segment = fold THEN
        RETURN holders;
    END IF;
    -- Those under it that are anybody's have one owner, so the first speaks for all.
    RETURN holders || ARRAY(SELECT user_id FROM codes WHERE domain_id = domain AND folded = segment) || ARRAY(
        SELECT user_id FROM codes
        WHERE domain_id = domain AND strpos(folded, '/') > 0 AND folded > segment || '/' AND folded < segment || '0'
          AND user_id IS NOT NULL
        LIMIT 1);
END $$;

CREATE FUNCTION segment_is_anothers(domain integer, fold text, owner bigint) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    holders bigint[] := segment_holders(domain, fold);
BEGIN
    RETURN holders <> '{}' AND NOT (owner = ANY (array_remove(holders, NULL)) AND owner = ALL (array_remove(holders, NULL)));
END $$;

-- Keeps the first segment of `fold` from moving to another workspace until the transaction ends. A move takes all the
-- codes of a segment or none, so one of them stands for all.
CREATE FUNCTION hold_segment(domain integer, fold text) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    segment text COLLATE "C" := split_part(fold, '/', 1);
BEGIN
    PERFORM FROM codes
    WHERE domain_id = domain AND strpos(folded, '/') > 0 AND folded > segment || '/' AND folded < segment || '0'
      AND user_id IS NOT NULL
    LIMIT 1 FOR SHARE;
    IF NOT FOUND AND segment <> fold THEN
        PERFORM FROM codes WHERE domain_id = domain AND folded = segment FOR SHARE;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION code_is_taken(domain integer, fold text, wanted text, alias boolean, owner bigint, link bigint)
RETURNS boolean LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM codes held
        WHERE domain_id = domain AND folded = fold COLLATE "C" AND (link_id = link) IS NOT TRUE
          AND code_is_in_the_way(held, wanted, alias, owner, '{}')
    ) OR segment_is_anothers(domain, fold, owner);
END $$;

-- Gives a code to a link and returns the link's id, or null if the code is taken. Claims share the lock (`locks`, 0),
-- which bulk writers take for themselves, and hold one more for each first segment.
CREATE OR REPLACE FUNCTION claim_code(
    domain integer, fold text, wanted text, alias boolean, owner bigint, link bigint, locks integer
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    segment_lock integer := hashtext(domain || '/' || split_part(fold, '/', 1)) | 1;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(locks, 0);
    IF alias THEN
        PERFORM pg_advisory_xact_lock(locks, segment_lock);
        PERFORM hold_segment(domain, fold);
    -- There is always another candidate, and a transaction that claims many without waiting cannot deadlock.
    ELSIF NOT pg_try_advisory_xact_lock(locks, segment_lock) THEN
        RETURN NULL;
    END IF;
    IF code_is_taken(domain, fold, wanted, alias, owner, link) THEN
        RETURN NULL;
    END IF;
    link := coalesce(link, next_link_id());
    IF alias THEN
        UPDATE codes SET link_id = link WHERE domain_id = domain AND folded = fold COLLATE "C";
    END IF;
    INSERT INTO codes (domain_id, folded, code, any_case, link_id, user_id) VALUES (domain, fold, wanted, alias, link, owner)
    ON CONFLICT (domain_id, folded, code) DO UPDATE SET any_case = codes.any_case OR alias;
    RETURN link;
END $$;

CREATE OR REPLACE FUNCTION claim_codes(claims jsonb, owner bigint, beside bigint[], locks integer)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    claim record;
BEGIN
    PERFORM pg_advisory_xact_lock(locks, 0);
    FOR claim IN
        SELECT domain_id, max(folded) AS folded
        FROM jsonb_to_recordset(claims) AS wanted (domain_id integer, folded text)
        WHERE strpos(folded, '/') > 0 OR EXISTS (SELECT FROM codes WHERE strpos(codes.folded, '/') > 0)
        GROUP BY domain_id, split_part(folded, '/', 1), strpos(folded, '/') > 0
    LOOP
        PERFORM hold_segment(claim.domain_id, claim.folded);
        IF segment_is_anothers(claim.domain_id, claim.folded, owner) THEN
            RAISE serialization_failure USING MESSAGE = 'a first segment was taken meanwhile';
        END IF;
    END LOOP;
    IF EXISTS (
        SELECT FROM jsonb_to_recordset(claims) AS wanted (domain_id integer, folded text, code text, any_case boolean),
        LATERAL (
            SELECT FROM codes held
            WHERE held.domain_id = wanted.domain_id AND held.folded = wanted.folded
              AND code_is_in_the_way(held, wanted.code, wanted.any_case, owner, beside)
            OFFSET 0
        ) AS obstacles
    ) THEN
        RAISE serialization_failure USING MESSAGE = 'a code was taken meanwhile';
    END IF;
    INSERT INTO codes (user_id, domain_id, folded, code, any_case, link_id)
    SELECT owner, domain_id, folded, code, any_case, link_id
    FROM jsonb_to_recordset(claims) AS wanted (domain_id integer, folded text, code text, any_case boolean, link_id bigint)
    ON CONFLICT (domain_id, folded, code) DO UPDATE SET link_id = excluded.link_id, any_case = true;
END $$;

-- The picture in a workspace's QR codes. It goes with its account or its team.
CREATE TABLE logos (
    workspace_id bigint PRIMARY KEY,
    user_id      bigint REFERENCES users ON DELETE CASCADE,
    team_id      bigint REFERENCES workspaces ON DELETE CASCADE,
    png          bytea NOT NULL
);

-- One change to all the links that matched when it was asked for. It is kept for as long as it can be undone.
CREATE TABLE mass_edits (
    id           bigint GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
    user_id      bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    workspace_id bigint NOT NULL,
    action       jsonb NOT NULL,
    at           timestamptz NOT NULL DEFAULT now(),
    undone       boolean NOT NULL DEFAULT false
);
CREATE INDEX ON mass_edits (user_id);

CREATE TABLE mass_edit_links (
    edit_id bigint NOT NULL REFERENCES mass_edits ON DELETE CASCADE,
    link_id bigint NOT NULL,
    state   text NOT NULL DEFAULT 'waiting', -- then 'changed', 'refused' or 'same'; after an undo, 'undone' or 'kept'
    detail  jsonb, -- a replaced link's addresses before and after, or why it was refused
    PRIMARY KEY (edit_id, state, link_id)
);
