-- Times are milliseconds since 1970. Tokens and keys are stored as their SHA-256.

CREATE TABLE patchlight_accounts (
    id SERIAL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    email TEXT UNIQUE,
    -- A PHC string, or empty for a guest.
    password TEXT NOT NULL,
    -- Counts the changes of the password.
    epoch BIGINT NOT NULL DEFAULT 0,
    -- Counts the logins. The last was with this session, on this server, which is 0 once that has saved its last.
    presence BIGINT NOT NULL DEFAULT 0,
    session BYTEA,
    server BIGINT NOT NULL DEFAULT 0,
    created BIGINT NOT NULL
);

CREATE TABLE patchlight_sessions (
    token BYTEA PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES patchlight_accounts ON DELETE CASCADE,
    expires BIGINT NOT NULL
);
CREATE INDEX patchlight_sessions_account ON patchlight_sessions (account);

CREATE TABLE patchlight_devices (
    account BIGINT NOT NULL REFERENCES patchlight_accounts ON DELETE CASCADE,
    token BYTEA NOT NULL,
    used BIGINT NOT NULL,
    PRIMARY KEY (account, token)
);

-- A token that was mailed: to reset the password of its account, or with 0 to register.
CREATE TABLE patchlight_letters (
    token BYTEA PRIMARY KEY,
    email TEXT NOT NULL,
    account BIGINT NOT NULL,
    expires BIGINT NOT NULL
);
CREATE INDEX patchlight_letters_email ON patchlight_letters (email);

CREATE TABLE patchlight_throttles (
    subject BYTEA PRIMARY KEY,
    -- When its whole allowance will be back.
    expires BIGINT NOT NULL
);

-- Word to a server that its player has logged in elsewhere, or has been changed there.
-- That server deletes it once it has saved its last.
CREATE TABLE patchlight_evictions (
    server BIGINT NOT NULL,
    account BIGINT NOT NULL,
    presence BIGINT NOT NULL,
    reason BIGINT NOT NULL,
    expires BIGINT NOT NULL
);
CREATE INDEX patchlight_evictions_server ON patchlight_evictions (server);
CREATE INDEX patchlight_evictions_account ON patchlight_evictions (account);

CREATE TABLE patchlight_records (
    account BIGINT NOT NULL REFERENCES patchlight_accounts ON DELETE CASCADE,
    name TEXT NOT NULL,
    stamp BIGINT NOT NULL,
    data BYTEA NOT NULL,
    PRIMARY KEY (account, name)
);
