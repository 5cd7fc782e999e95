-- The keys of subjects, the people whom sensitive values are about. A subject can have several, so that no two
-- transactions wait for each other to make one. A row stays when its key is destroyed.
CREATE TABLE waybill_subject_key (
    -- Random, and all that an envelope says of its subject.
    id        text COLLATE "C" PRIMARY KEY,
    namespace text COLLATE "C" NOT NULL,
    -- The tenant's name as it ends a stored source, or empty.
    mark      text COLLATE "C" NOT NULL,
    -- A blind index entry of the tenant and the subject.
    subject   text COLLATE "C" NOT NULL,
    -- The key and its subject, sealed by the keyring. NULL once it is destroyed.
    wrapped   text COLLATE "C",
    -- An erasure has begun, and nothing more is sealed with the key.
    closed    boolean NOT NULL DEFAULT false,
    erased_at timestamptz
);

CREATE INDEX waybill_subject_key_by_subject ON waybill_subject_key (subject, namespace);
