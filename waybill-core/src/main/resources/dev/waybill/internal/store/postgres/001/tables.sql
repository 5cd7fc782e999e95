-- Names, keys and ids use the "C" collation: they compare byte for byte, whatever the database's locale.

CREATE TABLE waybill_migration (
    version     integer PRIMARY KEY,
    -- Code that knows at least this schema version may run on the schema as this migration leaves it.
    oldest_code integer NOT NULL,
    applied_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE waybill_installation (
    id                integer PRIMARY KEY CHECK (id = 1),
    -- The source of events that name none.
    source            text COLLATE "C" NOT NULL,
    max_payload_bytes integer NOT NULL,
    -- The highest position ever pruned. It is the log's head while the log is empty, so no position is reused.
    pruned_through    bigint NOT NULL,
    -- When the event at that position was sequenced.
    pruned_until      timestamptz,
    log_retention     interval NOT NULL DEFAULT '168 hours',
    claim_retention   interval NOT NULL DEFAULT '168 hours',
    -- Whether the test kit has emptied the tables, and no real node has started since.
    for_tests         boolean NOT NULL DEFAULT false
);

INSERT INTO waybill_installation
VALUES (1, '/' || regexp_replace(current_database(), '[^A-Za-z0-9._~-]', '-', 'g'), 1048576, 0);

-- The last version of each key. A publisher holds the row's lock until it commits, which is what orders a key.
CREATE TABLE waybill_key (
    key     text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL
) WITH (fillfactor = 70);

-- Committed events that have no position yet. Truncating its file would lock publishers out, so vacuum does not.
CREATE TABLE waybill_outbox (
    seq            bigint GENERATED ALWAYS AS IDENTITY (CACHE 1) PRIMARY KEY,
    published_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    occurred_at    timestamptz NOT NULL,
    key_version    bigint,
    -- For an event that came from another service: the version that its sender gave it.
    sender_version bigint,
    incoming       boolean NOT NULL DEFAULT false,
    event_id       text COLLATE "C" NOT NULL,
    source         text COLLATE "C" NOT NULL,
    type           text COLLATE "C" NOT NULL,
    key            text COLLATE "C",
    content_type   text NOT NULL,
    -- A JSON object of strings, or NULL for none.
    headers        text,
    payload        bytea NOT NULL
) WITH (
    vacuum_truncate = false, toast.vacuum_truncate = false,
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000
);

-- No outbox row can appear at or below low_water. The function that sequences explains how it rises.
CREATE TABLE waybill_sequencer (
    id             integer PRIMARY KEY CHECK (id = 1),
    low_water      bigint NOT NULL,
    next_low_water bigint NOT NULL,
    next_after     xid8 NOT NULL
);

INSERT INTO waybill_sequencer VALUES (1, 0, 0, '0');

-- Every event once. Position is its only unique key and nothing refers to it, so that it can be partitioned.
CREATE TABLE waybill_log (
    position       bigint PRIMARY KEY,
    sequenced_at   timestamptz NOT NULL,
    occurred_at    timestamptz NOT NULL,
    key_version    bigint,
    sender_version bigint,
    -- The first ten bits of the SHA-256 of the key's UTF-8 bytes, or of the id's when there is no key.
    bucket         smallint NOT NULL,
    incoming       boolean NOT NULL,
    event_id       text COLLATE "C" NOT NULL,
    source         text COLLATE "C" NOT NULL,
    type           text COLLATE "C" NOT NULL,
    key            text COLLATE "C",
    content_type   text NOT NULL,
    headers        text,
    payload        bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.05);

CREATE INDEX waybill_log_by_id ON waybill_log (event_id);
CREATE INDEX waybill_log_by_key ON waybill_log (key, position) WHERE key IS NOT NULL;

CREATE TABLE waybill_subscription (
    id               integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name             text COLLATE "C" NOT NULL UNIQUE,
    kind             text NOT NULL CHECK (kind IN ('transactional', 'external', 'relay')),
    -- Whether it wants events that came in through an inbox. It never changes.
    wants_incoming   boolean NOT NULL DEFAULT true,
    paused           boolean NOT NULL DEFAULT false,
    created_at       timestamptz NOT NULL DEFAULT now(),
    -- When a node that serves it should have polled again.
    attended_until   timestamptz,
    -- How long it may have work and make no progress before it counts as stalled.
    patience         interval NOT NULL DEFAULT '1 minute',
    -- Up to here its cursors have been before, so an event may already be claimed or pending.
    replayed_through bigint NOT NULL DEFAULT 0,
    -- Up to here an outside effect may exist although no attempt is on record, as after a restore.
    doubted_through  bigint NOT NULL DEFAULT 0
);

-- Every name that a subscription has had, so that old and new nodes meet during a rename.
CREATE TABLE waybill_subscription_name (
    name            text COLLATE "C" PRIMARY KEY,
    subscription_id integer NOT NULL REFERENCES waybill_subscription ON DELETE CASCADE
);

-- A pattern wants every event past after_position, and of the earlier ones those that occurred from history_from on.
CREATE TABLE waybill_subscription_type (
    subscription_id integer NOT NULL REFERENCES waybill_subscription ON DELETE CASCADE,
    pattern         text COLLATE "C" NOT NULL,
    like_pattern    text COLLATE "C" NOT NULL,
    after_position  bigint NOT NULL,
    history_from    timestamptz,
    -- How far the log was pruned then. Events up to here may linger for other subscriptions, and are not wanted.
    history_after   bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (subscription_id, pattern)
);

-- One row per lane. Each wanted event of its buckets, up to position, is either done or in the pending table.
CREATE TABLE waybill_cursor (
    subscription_id integer NOT NULL REFERENCES waybill_subscription ON DELETE CASCADE,
    first_bucket    integer NOT NULL,
    last_bucket     integer NOT NULL,
    position        bigint NOT NULL,
    -- Rises with every change that makes an earlier reading of the lane stale.
    stamp           bigint NOT NULL DEFAULT 0,
    moved_at        timestamptz NOT NULL DEFAULT now(),
    -- A long snapshot keeps every old version of this row. With this in the key, a lookup passes at most 64 of them.
    generation      bigint NOT NULL GENERATED ALWAYS AS (stamp / 64) STORED,
    PRIMARY KEY (subscription_id, first_bucket, generation)
) WITH (fillfactor = 20, vacuum_truncate = false);

-- Of the rows that share an order_key, exactly one is not 'waiting'.
CREATE TABLE waybill_pending (
    position        bigint NOT NULL,
    subscription_id integer NOT NULL,
    bucket          smallint NOT NULL,
    attempts        integer NOT NULL DEFAULT 0,
    -- When a 'due' row may run, or when a 'running' one may be taken over.
    due_at          timestamptz,
    -- Names the running attempt, so that a late finisher cannot overwrite its successor.
    token           bigint,
    -- The token of an attempt that another node gave up on. Its owner may still take it back.
    displaced_token bigint,
    -- Names the lock by which the node that has the lease shows that it lives, or is 0.
    holder          bigint NOT NULL DEFAULT 0,
    -- Whether rows of its key with lower positions were added after it became the key's first.
    overtook        boolean NOT NULL DEFAULT false,
    -- Since when its listener has answered that the service is down.
    outage_since    timestamptz,
    failed_at       timestamptz,
    state           text NOT NULL CHECK (state IN ('due', 'running', 'waiting', 'failed')),
    type            text COLLATE "C" NOT NULL,
    -- The event's key, or NULL if it has none or the subscription does not keep order.
    order_key       text COLLATE "C",
    -- Whether an attempt at an outside effect has ever ended without a known outcome.
    uncertain       boolean NOT NULL DEFAULT false,
    error           text,
    -- The error's first line without what differs from event to event: UUIDs, numbers and quoted values.
    error_group     text COLLATE "C" GENERATED ALWAYS AS (left(regexp_replace(
        left(split_part(error, E'\n', 1), 500) COLLATE "C",
        '[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9]+([.,][0-9]+)*|"[^"]*"', '#', 'g'), 200)) STORED,
    PRIMARY KEY (position, subscription_id),
    CHECK ((due_at IS NOT NULL) = (state IN ('due', 'running')))
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 1000);

CREATE INDEX waybill_pending_by_due ON waybill_pending (subscription_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX waybill_pending_by_key ON waybill_pending (subscription_id, order_key, position)
    WHERE order_key IS NOT NULL;
CREATE INDEX waybill_pending_failed ON waybill_pending (subscription_id, position) WHERE state = 'failed';

-- consumer is 'listener:<subscription id>', 'guard:<name>', 'inbox', or 'publish' for ids that publishers chose.
-- A relay claims only what was skipped: its cursors and pending rows say what it has sent.
CREATE TABLE waybill_claim (
    claimed_at timestamptz NOT NULL DEFAULT now(),
    consumer   text COLLATE "C" NOT NULL,
    source     text COLLATE "C" NOT NULL,
    event_id   text COLLATE "C" NOT NULL,
    -- The id comes first because it settles most comparisons.
    PRIMARY KEY (event_id, consumer, source)
) WITH (autovacuum_vacuum_scale_factor = 0.05);

CREATE INDEX waybill_claim_by_age ON waybill_claim (claimed_at);

CREATE TABLE waybill_accepted_version (
    consumer text COLLATE "C" NOT NULL,
    key      text COLLATE "C" NOT NULL,
    version  bigint NOT NULL,
    PRIMARY KEY (consumer, key)
) WITH (fillfactor = 70);

-- Events to be published later. They take their version when they fall due.
CREATE TABLE waybill_scheduled (
    source       text COLLATE "C" NOT NULL,
    event_id     text COLLATE "C" NOT NULL,
    seq          bigint GENERATED ALWAYS AS IDENTITY,
    due_at       timestamptz NOT NULL,
    occurred_at  timestamptz,
    own_id       boolean NOT NULL,
    type         text COLLATE "C" NOT NULL,
    key          text COLLATE "C",
    content_type text NOT NULL,
    headers      text,
    payload      bytea NOT NULL,
    PRIMARY KEY (event_id, source)
);

CREATE INDEX waybill_scheduled_by_due ON waybill_scheduled (due_at, seq);
CREATE INDEX waybill_scheduled_by_key ON waybill_scheduled (key) WHERE key IS NOT NULL;

-- What operators did.
CREATE TABLE waybill_action (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    done_at      timestamptz NOT NULL DEFAULT now(),
    actor        text NOT NULL,
    action       text NOT NULL,
    subscription text COLLATE "C" NOT NULL,
    detail       text NOT NULL,
    reason       text NOT NULL
);

-- Events that a subscription will never apply, and why. Each has a claim too, so that a replay leaves it out.
CREATE TABLE waybill_dropped (
    position        bigint NOT NULL,
    subscription_id integer NOT NULL,
    dropped_at      timestamptz NOT NULL DEFAULT now(),
    outcome         text NOT NULL CHECK (outcome IN ('skipped', 'expired', 'stale')),
    action_id       bigint,
    source          text COLLATE "C" NOT NULL,
    event_id        text COLLATE "C" NOT NULL,
    error           text,
    PRIMARY KEY (position, subscription_id)
);

CREATE INDEX waybill_dropped_by_age ON waybill_dropped (dropped_at);

-- Incoming messages that could not be read.
CREATE TABLE waybill_set_aside (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    received_at timestamptz NOT NULL DEFAULT now(),
    -- The size of the body as it came, and whether any of the message was too large to keep.
    body_bytes  integer NOT NULL,
    cut         boolean NOT NULL,
    inbox       text COLLATE "C" NOT NULL,
    reason      text NOT NULL,
    -- All but the body, as a JSON object of strings.
    envelope    text NOT NULL,
    body        bytea NOT NULL
);

-- Each version of a type's sensitive fields that a node has declared. A value that any of them marks is sealed.
CREATE TABLE waybill_sealed_type (
    revision bigint PRIMARY KEY,
    type     text COLLATE "C" NOT NULL,
    -- Rules, one to a line. Empty once an operator has unmarked the type.
    fields   text NOT NULL,
    -- The JSON paths at which SQL publishers must have envelopes, one to a line, or NULL if they may not publish it.
    paths    text
);

-- Keyed digests of sealed values, by which their events can be found.
CREATE TABLE waybill_blind_index (
    -- Pruning looks at the row once the log's retention has passed since.
    kept_from timestamptz NOT NULL DEFAULT now(),
    event_id  text COLLATE "C" NOT NULL,
    source    text COLLATE "C" NOT NULL,
    entry     text COLLATE "C" NOT NULL,
    PRIMARY KEY (event_id, source, entry)
);

CREATE INDEX waybill_blind_index_by_entry ON waybill_blind_index (entry);
CREATE INDEX waybill_blind_index_by_age ON waybill_blind_index (kept_from);
