-- Closed by a block or a ban, not dismissed: it opens again if that is lifted.
ALTER TABLE reports ADD stopped boolean NOT NULL DEFAULT false;
