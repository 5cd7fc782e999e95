-- Names, keys and ids are VARBINARY: they compare byte for byte, whatever the collations of server and connection.
-- Times are DATETIME in UTC. TIMESTAMP would follow the session's zone, and end in 2038.
-- There are no foreign keys, whose checks lock gaps at every isolation level.

CREATE TABLE IF NOT EXISTS waybill_migration (
    version     INT PRIMARY KEY,
    -- Code that knows at least this schema version may run on the schema as this migration leaves it.
    oldest_code INT NOT NULL,
    applied_at  DATETIME(6) NOT NULL
) ENGINE = InnoDB //

CREATE TABLE IF NOT EXISTS waybill_installation (
    id                 INT PRIMARY KEY,
    -- The highest position ever pruned. It is the log's head while the log is empty, so no position is reused.
    pruned_through     BIGINT NOT NULL,
    -- When the event at that position was sequenced.
    pruned_until       DATETIME(6),
    log_retention_ms   BIGINT NOT NULL,
    claim_retention_ms BIGINT NOT NULL,
    -- Whether the test kit has emptied the tables, and no real node has started since.
    for_tests          BOOLEAN NOT NULL DEFAULT FALSE
) ENGINE = InnoDB //

INSERT INTO waybill_installation VALUES (1, 0, NULL, 604800000, 604800000, FALSE) ON DUPLICATE KEY UPDATE id = id //

-- Apart from the row that pruning changes, because a SERIALIZABLE publisher locks what it reads.
CREATE TABLE IF NOT EXISTS waybill_publisher_settings (
    id                INT PRIMARY KEY,
    -- The source of events that name none.
    source            VARBINARY(255) NOT NULL,
    max_payload_bytes INT NOT NULL
) ENGINE = InnoDB //

INSERT INTO waybill_publisher_settings
VALUES (1, CONCAT('/', REGEXP_REPLACE(CONVERT(COALESCE(DATABASE(), 'waybill') USING utf8mb4), '[^A-Za-z0-9._~-]', '-')),
        1048576)
ON DUPLICATE KEY UPDATE id = id //

-- Rows that stand for locks, since a named lock would outlast its transaction.
CREATE TABLE IF NOT EXISTS waybill_lock (name VARBINARY(16) PRIMARY KEY) ENGINE = InnoDB //

INSERT INTO waybill_lock VALUES ('registry'), ('scheduled'), ('sealed types') ON DUPLICATE KEY UPDATE name = name //

-- The last version of each key. A publisher holds the row's lock until it commits, which is what orders a key.
CREATE TABLE IF NOT EXISTS waybill_key (
    `key`   VARBINARY(255) PRIMARY KEY,
    version BIGINT NOT NULL
) ENGINE = InnoDB //

-- If a row's inserter rolls back, all who waited for it are left with a lock on its gap, and deadlock with each other.
-- So the publishers of a new key wait here instead, at the row numbered by the key's CRC-32 modulo 4,096.
CREATE TABLE IF NOT EXISTS waybill_key_guard (id SMALLINT PRIMARY KEY) ENGINE = InnoDB //

INSERT INTO waybill_key_guard
WITH RECURSIVE digit (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM digit WHERE n < 63)
SELECT 64 * high.n + low.n FROM digit high, digit low ORDER BY 1
ON DUPLICATE KEY UPDATE id = id //

-- Committed events that have no position yet.
CREATE TABLE IF NOT EXISTS waybill_outbox (
    seq            BIGINT AUTO_INCREMENT PRIMARY KEY,
    published_at   DATETIME(6) NOT NULL,
    occurred_at    DATETIME(6) NOT NULL,
    key_version    BIGINT,
    -- For an event that came from another service: the version that its sender gave it.
    sender_version BIGINT,
    incoming       BOOLEAN NOT NULL DEFAULT FALSE,
    -- Of payload and headers. LENGTH() would read them.
    size           INT NOT NULL,
    event_id       VARBINARY(255) NOT NULL,
    source         VARBINARY(255) NOT NULL,
    type           VARBINARY(255) NOT NULL,
    `key`          VARBINARY(255),
    content_type   VARBINARY(255) NOT NULL,
    -- A JSON object of strings, or NULL for none.
    headers        MEDIUMBLOB,
    payload        LONGBLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- No outbox row can appear at or below low_water. The procedure that sequences explains how it rises.
CREATE TABLE IF NOT EXISTS waybill_sequencer (
    id             INT PRIMARY KEY,
    low_water      BIGINT NOT NULL,
    next_low_water BIGINT NOT NULL,
    -- One bit for each epoch that has not been seen free since next_low_water was set.
    open_epochs    INT NOT NULL
) ENGINE = InnoDB //

INSERT INTO waybill_sequencer VALUES (1, 0, 0, 0) ON DUPLICATE KEY UPDATE id = id //

-- Every publisher shares a lock on one of these rows. They take turns every half second, so each is often free.
CREATE TABLE IF NOT EXISTS waybill_epoch (id INT PRIMARY KEY) ENGINE = InnoDB //

INSERT INTO waybill_epoch VALUES (0), (1) ON DUPLICATE KEY UPDATE id = id //

-- Every event once. Position is its only unique key and nothing refers to it, so that it can be partitioned.
CREATE TABLE IF NOT EXISTS waybill_log (
    position       BIGINT PRIMARY KEY,
    -- By this the sequencer deletes exactly the rows that it copied.
    outbox_seq     BIGINT NOT NULL,
    sequenced_at   DATETIME(6) NOT NULL,
    occurred_at    DATETIME(6) NOT NULL,
    key_version    BIGINT,
    sender_version BIGINT,
    -- The first ten bits of the SHA-256 of the key's UTF-8 bytes, or of the id's when there is no key.
    bucket         SMALLINT NOT NULL,
    incoming       BOOLEAN NOT NULL,
    size           INT NOT NULL,
    event_id       VARBINARY(255) NOT NULL,
    source         VARBINARY(255) NOT NULL,
    -- Text, for tools that route by it. It holds no spaces, so this collation is exact too.
    type           VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
    `key`          VARBINARY(255),
    content_type   VARBINARY(255) NOT NULL,
    headers        MEDIUMBLOB,
    payload        LONGBLOB NOT NULL,
    INDEX by_id (event_id),
    INDEX by_key (`key`, position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

CREATE TABLE IF NOT EXISTS waybill_subscription (
    id               INT AUTO_INCREMENT PRIMARY KEY,
    name             VARBINARY(255) NOT NULL UNIQUE,
    kind             ENUM ('transactional', 'external', 'relay') NOT NULL,
    -- Whether it wants events that came in through an inbox. It never changes.
    wants_incoming   BOOLEAN NOT NULL,
    paused           BOOLEAN NOT NULL DEFAULT FALSE,
    created_at       DATETIME(6) NOT NULL,
    -- When a node that serves it should have polled again.
    attended_until   DATETIME(6),
    -- How long it may have work and make no progress before it counts as stalled.
    patience_ms      BIGINT NOT NULL DEFAULT 60000,
    -- Up to here its cursors have been before, so an event may already be claimed or pending.
    replayed_through BIGINT NOT NULL DEFAULT 0,
    -- Up to here an outside effect may exist although no attempt is on record, as after a restore.
    doubted_through  BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB //

-- Every name that a subscription has had, so that old and new nodes meet during a rename.
CREATE TABLE IF NOT EXISTS waybill_subscription_name (
    name            VARBINARY(255) PRIMARY KEY,
    subscription_id INT NOT NULL
) ENGINE = InnoDB //

-- A pattern wants every event past after_position, and of the earlier ones those that occurred from history_from on.
CREATE TABLE IF NOT EXISTS waybill_subscription_type (
    subscription_id INT NOT NULL,
    pattern         VARBINARY(255) NOT NULL,
    -- It escapes with an exclamation mark, since what a backslash does depends on the SQL mode.
    like_pattern    VARBINARY(510) NOT NULL,
    after_position  BIGINT NOT NULL,
    history_from    DATETIME(6),
    -- How far the log was pruned then. Events up to here may linger for other subscriptions, and are not wanted.
    history_after   BIGINT NOT NULL,
    PRIMARY KEY (subscription_id, pattern)
) ENGINE = InnoDB //

-- One row per lane. Each wanted event of its buckets, up to position, is either done or in the pending table.
CREATE TABLE IF NOT EXISTS waybill_cursor (
    subscription_id INT NOT NULL,
    first_bucket    INT NOT NULL,
    last_bucket     INT NOT NULL,
    position        BIGINT NOT NULL,
    -- Rises with every change that makes an earlier reading of the lane stale.
    stamp           BIGINT NOT NULL DEFAULT 0,
    moved_at        DATETIME(6) NOT NULL,
    -- Within a listener's transaction, the position of its first event. Waybill never commits one.
    unsettled       BIGINT,
    -- Within a listener's transaction, how many events it has published.
    tally           INT NOT NULL DEFAULT 0,
    PRIMARY KEY (subscription_id, first_bucket)
) ENGINE = InnoDB //

-- Of the rows that share an order_key, exactly one is not 'waiting'. Only 'due' and 'running' ones have a due_at.
CREATE TABLE IF NOT EXISTS waybill_pending (
    position        BIGINT NOT NULL,
    subscription_id INT NOT NULL,
    bucket          SMALLINT NOT NULL,
    attempts        INT NOT NULL DEFAULT 0,
    -- When a 'due' row may run, or when a 'running' one may be taken over.
    due_at          DATETIME(6),
    -- Names the running attempt, so that a late finisher cannot overwrite its successor.
    token           BIGINT,
    -- The token of an attempt that another node gave up on. Its owner may still take it back.
    displaced_token BIGINT,
    -- Names the lock by which the node that has the lease shows that it lives, or is 0.
    holder          BIGINT NOT NULL DEFAULT 0,
    -- Whether rows of its key with lower positions were added after it became the key's first.
    overtook        BOOLEAN NOT NULL DEFAULT FALSE,
    -- Since when its listener has answered that the service is down.
    outage_since    DATETIME(6),
    failed_at       DATETIME(6),
    state           ENUM ('due', 'running', 'waiting', 'failed') NOT NULL,
    type            VARBINARY(255) NOT NULL,
    -- The event's key, or NULL if it has none or the subscription does not keep order.
    order_key       VARBINARY(255),
    -- Whether an attempt at an outside effect has ever ended without a known outcome.
    uncertain       BOOLEAN NOT NULL DEFAULT FALSE,
    error           TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    -- The error's first line without what differs from event to event: UUIDs, numbers and quoted values.
    error_group     VARBINARY(800) AS (LEFT(REGEXP_REPLACE(
        LEFT(SUBSTRING_INDEX(error, '\n', 1), 500),
        '[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9]+([.,][0-9]+)*|"[^"]*"', '#'), 200)) STORED,
    PRIMARY KEY (position, subscription_id),
    INDEX by_due (subscription_id, due_at),
    INDEX by_key (subscription_id, order_key, position),
    INDEX by_state (state, subscription_id, position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- consumer is 'listener:<subscription id>', 'guard:<name>', 'inbox', or 'publish' for ids that publishers chose.
CREATE TABLE IF NOT EXISTS waybill_claim (
    consumer   VARBINARY(300) NOT NULL,
    source     VARBINARY(255) NOT NULL,
    event_id   VARBINARY(255) NOT NULL,
    claimed_at DATETIME(6) NOT NULL,
    -- A claim that is asked for again changes this. Drivers count an unchanged row like an inserted one.
    mark       BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (consumer, source, event_id),
    INDEX by_age (claimed_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

CREATE TABLE IF NOT EXISTS waybill_accepted_version (
    consumer VARBINARY(300) NOT NULL,
    `key`    VARBINARY(255) NOT NULL,
    version  BIGINT,
    PRIMARY KEY (consumer, `key`)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Events to be published later. They take their version when they fall due.
CREATE TABLE IF NOT EXISTS waybill_scheduled (
    source       VARBINARY(255) NOT NULL,
    event_id     VARBINARY(255) NOT NULL,
    seq          BIGINT NOT NULL AUTO_INCREMENT,
    due_at       DATETIME(6) NOT NULL,
    occurred_at  DATETIME(6),
    own_id       BOOLEAN NOT NULL,
    size         INT NOT NULL,
    type         VARBINARY(255) NOT NULL,
    `key`        VARBINARY(255),
    content_type VARBINARY(255) NOT NULL,
    headers      MEDIUMBLOB,
    payload      LONGBLOB NOT NULL,
    PRIMARY KEY (event_id, source),
    INDEX by_seq (seq),
    INDEX by_due (due_at, seq),
    INDEX by_key (`key`)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- What operators did.
CREATE TABLE IF NOT EXISTS waybill_action (
    id           BIGINT AUTO_INCREMENT PRIMARY KEY,
    done_at      DATETIME(6) NOT NULL,
    actor        VARBINARY(255) NOT NULL,
    action       VARBINARY(255) NOT NULL,
    subscription VARBINARY(255) NOT NULL,
    detail       MEDIUMBLOB NOT NULL,
    reason       BLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Events that a subscription will never apply, and why. Each has a claim too, so that a replay leaves it out.
CREATE TABLE IF NOT EXISTS waybill_dropped (
    position        BIGINT NOT NULL,
    subscription_id INT NOT NULL,
    dropped_at      DATETIME(6) NOT NULL,
    outcome         ENUM ('skipped', 'expired', 'stale') NOT NULL,
    action_id       BIGINT,
    source          VARBINARY(255) NOT NULL,
    event_id        VARBINARY(255) NOT NULL,
    error           TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    PRIMARY KEY (position, subscription_id),
    INDEX by_age (dropped_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Incoming messages that could not be read.
CREATE TABLE IF NOT EXISTS waybill_set_aside (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    received_at DATETIME(6) NOT NULL,
    -- The size of the body as it came, and whether any of the message was too large to keep.
    body_bytes  INT NOT NULL,
    cut         BOOLEAN NOT NULL,
    inbox       VARBINARY(255) NOT NULL,
    reason      BLOB NOT NULL,
    -- All but the body, as a JSON object of strings.
    envelope    MEDIUMBLOB NOT NULL,
    body        LONGBLOB NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Each version of a type's sensitive fields that a node has declared. A value that any of them marks is sealed.
CREATE TABLE IF NOT EXISTS waybill_sealed_type (
    revision BIGINT PRIMARY KEY,
    type     VARBINARY(255) NOT NULL,
    -- Rules, one to a line. Empty once an operator has unmarked the type.
    fields   LONGBLOB NOT NULL,
    -- The JSON paths at which SQL publishers must have envelopes, one to a line, or NULL if they may not publish it.
    paths    MEDIUMBLOB
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Keyed digests of sealed values, by which their events can be found.
CREATE TABLE IF NOT EXISTS waybill_blind_index (
    event_id  VARBINARY(255) NOT NULL,
    source    VARBINARY(255) NOT NULL,
    entry     VARBINARY(255) NOT NULL,
    -- Pruning looks at the row once the log's retention has passed since.
    kept_from DATETIME(6) NOT NULL,
    PRIMARY KEY (event_id, source, entry),
    INDEX by_entry (entry),
    INDEX by_age (kept_from)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //
