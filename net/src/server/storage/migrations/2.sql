-- While it has a row, an SQLite file may hold data that version 1 has deleted without overwriting it.
CREATE TABLE patchlight_rebuilds (version BIGINT NOT NULL);
INSERT INTO patchlight_rebuilds VALUES (1);

-- The same for names that look the same. It is not unique, since such names could be registered before.
ALTER TABLE patchlight_accounts ADD COLUMN name_skeleton TEXT;
CREATE INDEX patchlight_accounts_name_skeleton ON patchlight_accounts (name_skeleton);
