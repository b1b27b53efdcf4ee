-- An account with a certificate authority, which all nodes share.
CREATE TABLE acme_accounts (
    directory   text PRIMARY KEY,
    email       text,
    credentials jsonb NOT NULL
);

-- Where each host stands with an authority. A removed domain keeps its row, so that adding it again orders nothing.
CREATE TABLE certificates (
    directory   text NOT NULL,
    host        text NOT NULL,
    chain       text, -- PEM
    private_key text, -- PEM
    challenge   text, -- while an order is open, what any node answers the authority with
    due_at      timestamptz NOT NULL, -- when to order next
    failure     jsonb, -- why the last order failed
    PRIMARY KEY (directory, host)
);

-- What each running node last said of itself. One that stops cleanly deletes its row.
CREATE TABLE nodes (
    name    text PRIMARY KEY,
    seen_at timestamptz NOT NULL,
    report  jsonb NOT NULL
);

CREATE TABLE daily_backup (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    due_at   timestamptz NOT NULL,
    last     jsonb, -- the last one that was written
    failure  text -- why the last try failed
);
