-- Scratch for the triggers: what the row being inserted is about to replace.
CREATE TABLE hmm_replaced (name TEXT UNIQUE, row INTEGER, unchanged INTEGER);

-- This trigger of version 1 dropped a report even for a renaming, and has no successor.
DROP TRIGGER IF EXISTS hmm_revisions_update;

UPDATE hmm_schema SET version = 2;
