-- An inbox's claim keeps what pruning must remember of it. sender_key is a hash of the message's key.
ALTER TABLE waybill_claim
    ADD COLUMN sender_key bigint, ADD COLUMN sender_version bigint, ADD COLUMN occurred_at timestamptz;

-- Upper bounds on the messages whose inbox claims are pruned, so that one beyond them is known to be new.
-- The sender_key 0 stands for every key of the source, and the empty source for every source.
CREATE TABLE waybill_pruned_claims (
    sender_key      bigint NOT NULL,
    highest_version bigint NOT NULL,
    latest_time     timestamptz NOT NULL,
    pruned_at       timestamptz NOT NULL DEFAULT now(),
    source          text COLLATE "C" NOT NULL,
    PRIMARY KEY (sender_key, source)
);

CREATE INDEX waybill_pruned_claims_by_age ON waybill_pruned_claims (pruned_at) WHERE sender_key <> 0;

-- Until now claims were pruned without a record, but only after their events. A message happened before it was claimed,
-- as far as its sender's clock is within five minutes of this one.
INSERT INTO waybill_pruned_claims (source, sender_key, highest_version, latest_time)
SELECT '', 0, 9223372036854775807, pruned_until + interval '5 minutes' FROM waybill_installation
WHERE pruned_until IS NOT NULL;

-- Removes old claims from p_from on, but none whose event is scheduled, or in the log, where a replay or a retry
-- could meet it. Returns the time that it reached. Keys' bounds that have rested for 90 days merge into their source's.
CREATE OR REPLACE FUNCTION waybill_prune_claims(p_from timestamptz, p_limit integer)
RETURNS TABLE (o_removed integer, o_reached timestamptz) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_before timestamptz;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1463966002, 'waybill_log'::regclass::oid::integer) THEN
        RETURN;
    END IF;
    WITH rested AS (
        DELETE FROM waybill_pruned_claims WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM waybill_pruned_claims WHERE sender_key <> 0 AND pruned_at < now() - interval '90 days'
            ORDER BY pruned_at LIMIT p_limit))
        RETURNING *
    )
    INSERT INTO waybill_pruned_claims AS p (source, sender_key, highest_version, latest_time)
    SELECT source, 0, max(highest_version), max(latest_time) FROM rested GROUP BY source
    ON CONFLICT (sender_key, source) DO UPDATE
    SET highest_version = greatest(p.highest_version, excluded.highest_version),
        latest_time = greatest(p.latest_time, excluded.latest_time), pruned_at = now();

    -- Stopping at the log's oldest event spares a look at every claim that the log still protects.
    SELECT least(now() - i.claim_retention,
                 (SELECT sequenced_at FROM waybill_log WHERE position > i.pruned_through ORDER BY position LIMIT 1))
    INTO v_before FROM waybill_installation i WHERE id = 1;
    WITH removed AS (
        DELETE FROM waybill_claim WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM waybill_claim c
            WHERE claimed_at >= coalesce(p_from, '-infinity') AND claimed_at < v_before
              AND (SELECT true FROM waybill_log l WHERE l.event_id = c.event_id AND l.source = c.source LIMIT 1) IS NULL
              AND (SELECT true FROM waybill_scheduled s WHERE s.event_id = c.event_id AND s.source = c.source) IS NULL
            ORDER BY claimed_at LIMIT p_limit FOR UPDATE SKIP LOCKED))
        RETURNING claimed_at, consumer, source, sender_key, sender_version, occurred_at
    ), remembered AS (
        INSERT INTO waybill_pruned_claims AS p (source, sender_key, highest_version, latest_time)
        SELECT source, coalesce(sender_key, 0), max(coalesce(sender_version, 9223372036854775807)),
               max(coalesce(occurred_at, claimed_at + interval '5 minutes'))
        FROM removed WHERE consumer = 'inbox' GROUP BY 1, 2
        ON CONFLICT (sender_key, source) DO UPDATE
        SET highest_version = greatest(p.highest_version, excluded.highest_version),
            latest_time = greatest(p.latest_time, excluded.latest_time), pruned_at = now()
    )
    SELECT count(*), max(claimed_at) INTO o_removed, o_reached FROM removed;
    RETURN NEXT;
END $$;

-- For inboxes: the latest time of the key's messages as of timed_version, and the time of the message with which the
-- sender's versions last started again.
ALTER TABLE waybill_accepted_version
    ADD COLUMN timed_version bigint, ADD COLUMN occurred_at timestamptz, ADD COLUMN restarted_at timestamptz;

-- Messages that an inbox dropped as stale, without their bodies.
CREATE TABLE waybill_stale (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    dropped_at  timestamptz NOT NULL,
    occurred_at timestamptz NOT NULL,
    inbox       text COLLATE "C" NOT NULL,
    source      text COLLATE "C" NOT NULL,
    event_id    text COLLATE "C" NOT NULL,
    type        text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    reason      text NOT NULL
);

CREATE INDEX waybill_stale_by_id ON waybill_stale (event_id);
CREATE INDEX waybill_stale_by_key ON waybill_stale (key);
CREATE INDEX waybill_stale_by_age ON waybill_stale (dropped_at);

-- What could be read of a message. Those of one inbox, source and key with a place above 0 are a queue, in the order of
-- place and id.
ALTER TABLE waybill_set_aside
    ADD COLUMN cause text NOT NULL DEFAULT 'REFUSED' CHECK (cause IN ('REFUSED', 'KNOWN_ID', 'WAITING')),
    ADD COLUMN place bigint NOT NULL DEFAULT 0,
    ADD COLUMN source text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN event_id text COLLATE "C",
    ADD COLUMN type text COLLATE "C",
    ADD COLUMN event_key text COLLATE "C",
    ADD COLUMN sender_version bigint,
    ADD COLUMN occurred_at timestamptz;

CREATE INDEX waybill_set_aside_by_id ON waybill_set_aside (event_id);
CREATE INDEX waybill_set_aside_by_key ON waybill_set_aside (event_key, source, inbox, place, id);
