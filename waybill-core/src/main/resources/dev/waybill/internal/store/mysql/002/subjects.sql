-- The keys of subjects, the people whom sensitive values are about. A subject can have several, so that no two
-- transactions wait for each other to make one. A row stays when its key is destroyed.
CREATE TABLE IF NOT EXISTS waybill_subject_key (
    -- Random, and all that an envelope says of its subject.
    id        VARBINARY(32) PRIMARY KEY,
    namespace VARBINARY(255) NOT NULL,
    -- The tenant's name as it ends a stored source, or empty.
    mark      VARBINARY(255) NOT NULL,
    -- A blind index entry of the tenant and the subject.
    subject   VARBINARY(64) NOT NULL,
    -- The key and its subject, sealed by the keyring. NULL once it is destroyed.
    wrapped   VARBINARY(1024),
    -- An erasure has begun, and nothing more is sealed with the key.
    closed    BOOLEAN NOT NULL DEFAULT FALSE,
    erased_at DATETIME(6),
    INDEX by_subject (subject, namespace)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //
