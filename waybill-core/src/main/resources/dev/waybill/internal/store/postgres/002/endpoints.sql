-- Customers' webhook endpoints, what each is owed, and what it has answered.

-- The application changes these rows in its own transactions, so no node ever waits for one.
CREATE TABLE waybill_endpoint (
    id              bigint PRIMARY KEY,
    added_at        timestamptz NOT NULL,
    -- It gets the events past this position.
    after_position  bigint NOT NULL,
    -- Rises with each change, which makes a node forget the endpoint's failures.
    revision        integer NOT NULL,
    rate_calls      integer NOT NULL,
    rate_millis     bigint NOT NULL,
    -- Until when the secret before the last rotation signs too.
    overlap_until   timestamptz,
    -- The key that seals the credentials, or NULL if they are in the clear.
    key_id          bigint,
    -- A name, since an endpoint may be added before any node has registered it.
    subscription    text COLLATE "C" NOT NULL,
    tenant          text COLLATE "C" NOT NULL,
    -- Without its user, password and query.
    url             text NOT NULL,
    -- Patterns, one to a line.
    types           text NOT NULL,
    -- NULL while it is enabled.
    disabled_reason text,
    -- The whole URL, the headers and the secrets.
    credentials     text NOT NULL
);

CREATE INDEX waybill_endpoint_by_tenant ON waybill_endpoint (tenant, id);
CREATE INDEX waybill_endpoint_by_key ON waybill_endpoint (key_id);

-- When an endpoint has its next turn. Whoever changes its pending deliveries holds this row's lock.
CREATE TABLE waybill_endpoint_queue (
    endpoint_id     bigint PRIMARY KEY,
    -- NULL while it is owed nothing.
    due_at          timestamptz,
    -- No call begins before either. The first is for its backoff or Retry-After, and the second for its rate limit.
    not_before      timestamptz,
    next_slot       timestamptz,
    -- The node that has calls under way, and when they will surely have ended.
    holder          bigint NOT NULL DEFAULT 0,
    held_until      timestamptz,
    failing_since   timestamptz,
    -- How many deliveries in a row have failed their first attempt.
    failures        integer NOT NULL DEFAULT 0,
    revision        integer NOT NULL DEFAULT 0,
    subscription_id integer NOT NULL,
    -- 1 if failing_since is set. Those endpoints stand in a line of their own.
    failing         integer NOT NULL DEFAULT 0
) WITH (vacuum_truncate = false, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

CREATE INDEX waybill_endpoint_queue_by_due ON waybill_endpoint_queue (subscription_id, failing, due_at)
    WHERE due_at IS NOT NULL;

-- One event for one endpoint.
CREATE TABLE waybill_delivery (
    id               bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    position         bigint NOT NULL,
    endpoint_id      bigint NOT NULL,
    -- A digest of what it is ordered by.
    order_key        bigint NOT NULL,
    created_at       timestamptz NOT NULL,
    -- When it last became pending, and how many of its attempts were made before that.
    queued_at        timestamptz NOT NULL,
    -- NULL once it has ended, and while it waits behind its key.
    due_at           timestamptz,
    earlier_attempts integer NOT NULL DEFAULT 0,
    attempts         integer NOT NULL DEFAULT 0,
    bytes            integer NOT NULL,
    state            text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed'))
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX waybill_delivery_by_event ON waybill_delivery (position);
CREATE INDEX waybill_delivery_by_endpoint ON waybill_delivery (endpoint_id, position);
CREATE INDEX waybill_delivery_by_due ON waybill_delivery (endpoint_id, due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX waybill_delivery_by_key ON waybill_delivery (endpoint_id, order_key, position) WHERE state = 'pending';

CREATE TABLE waybill_delivery_attempt (
    delivery_id bigint NOT NULL,
    began_at    timestamptz NOT NULL,
    attempt     integer NOT NULL,
    millis      integer NOT NULL,
    -- 0 if there was no answer, and the text then says why.
    status      integer NOT NULL,
    answer      text NOT NULL,
    PRIMARY KEY (delivery_id, attempt)
);

-- An event that an endpoint is owed stays, as a pending one does.
CREATE OR REPLACE FUNCTION waybill_prune_log(p_after bigint, p_limit integer)
RETURNS TABLE (o_removed integer, o_reached bigint, o_more boolean) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_installation waybill_installation;
    v_until timestamptz;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1463966002, 'waybill_log'::regclass::oid::integer) THEN
        RETURN;
    END IF;
    SELECT * INTO v_installation FROM waybill_installation WHERE id = 1;
    -- One statement, so that an event on its way from a cursor to the pending table is seen in one or the other.
    WITH ahead AS (
        SELECT ctid, position, sequenced_at,
               bool_and(sequenced_at <= now() - v_installation.log_retention) OVER earlier AS old,
               sum(pg_column_size(payload)) OVER earlier - pg_column_size(payload) AS bytes_before
        FROM waybill_log
        WHERE position > coalesce(p_after, v_installation.pruned_through)
          AND position <= (SELECT coalesce(min(position), waybill_head()) FROM waybill_cursor WHERE subscription_id > 0)
        WINDOW earlier AS (ORDER BY position ROWS UNBOUNDED PRECEDING)
        ORDER BY position LIMIT p_limit
    ), batch AS (
        SELECT * FROM ahead WHERE old AND bytes_before < 32 * 1024 * 1024
    ), removed AS (
        DELETE FROM waybill_log WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM batch b
            WHERE (SELECT true FROM waybill_pending WHERE position = b.position LIMIT 1) IS NULL
              AND (SELECT true FROM waybill_delivery d JOIN waybill_endpoint e ON e.id = d.endpoint_id
                   WHERE d.position = b.position AND d.state = 'pending' LIMIT 1) IS NULL))
        RETURNING 1
    )
    SELECT (SELECT count(*) FROM removed), max(position), max(sequenced_at),
           count(*) = p_limit OR count(*) < (SELECT count(*) FROM ahead WHERE old)
    INTO o_removed, o_reached, v_until, o_more FROM batch;

    IF o_reached > v_installation.pruned_through THEN
        UPDATE waybill_installation SET pruned_through = o_reached, pruned_until = v_until WHERE id = 1;
    END IF;
    RETURN NEXT;
END $$;
