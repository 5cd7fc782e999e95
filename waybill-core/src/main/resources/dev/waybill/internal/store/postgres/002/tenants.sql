-- Lanes for single tenants. Such a lane adds a multiple of 1,024, which stands for its tenant, to its first_bucket.

ALTER TABLE waybill_cursor
    -- Whose own lane it is, or empty for a shared one.
    ADD COLUMN tenant text COLLATE "C" NOT NULL DEFAULT '',
    -- The tenants that a shared lane leaves to their own, with a line break on both sides of each.
    ADD COLUMN without_tenants text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN paused boolean NOT NULL DEFAULT false;

ALTER TABLE waybill_pending ADD COLUMN tenant text COLLATE "C" NOT NULL DEFAULT '';

-- For a block of the log and a tenant that has a good part of it, which positions are that tenant's.
CREATE TABLE waybill_tenant_positions (
    last_position bigint NOT NULL,
    -- That of the block's last event.
    sequenced_at  timestamptz,
    -- What ends the tenant's sources.
    mark          text COLLATE "C" NOT NULL,
    bitmap        bytea NOT NULL,
    PRIMARY KEY (last_position, mark)
);

-- The tenant's name in a stored source or key, or empty. U+FDD1 marks one that only a message's sender has named.
CREATE FUNCTION waybill_tenant_of(p_name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT split_part(p_name, chr(64976), 2) || split_part(p_name, chr(64977), 2)
$$;

-- Whether an event is the lane's. The planner inlines it.
CREATE FUNCTION waybill_owns(p_cursor waybill_cursor, p_bucket smallint, p_tenant text)
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT p_bucket BETWEEN (p_cursor).first_bucket % 1024 AND (p_cursor).last_bucket AND CASE
        WHEN (p_cursor).first_bucket >= 1024 THEN p_tenant = (p_cursor).tenant
        WHEN (p_cursor).without_tenants = '' THEN true
        ELSE strpos((p_cursor).without_tenants, chr(10) || p_tenant || chr(10)) = 0 END
$$;

-- The events that a lane has yet to reach, up to a position. The planner inlines it.
CREATE OR REPLACE FUNCTION waybill_ahead(
    p_cursor waybill_cursor, p_patterns text[], p_incoming boolean, p_plain_after bigint, p_through bigint
) RETURNS SETOF waybill_log LANGUAGE sql STABLE AS $$
    SELECT * FROM waybill_log l
    WHERE l.position > (p_cursor).position AND l.position <= p_through
      AND waybill_owns(p_cursor, l.bucket, waybill_tenant_of(l.source)) AND l.type LIKE ANY (p_patterns)
      AND (p_incoming OR NOT l.incoming)
      AND (l.position > p_plain_after OR waybill_is_owed((p_cursor).subscription_id, l.position))
$$;

-- The due rows of a lane, oldest first. Those not tried yet are followed by the rows that wait behind them. Their keys
-- share the room, because a relay sends one event per key at a time.
CREATE OR REPLACE FUNCTION waybill_due(p_cursor waybill_cursor, p_known text[], p_limit integer)
RETURNS bigint[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    v_due record;
    v_positions bigint[] := '{}';
BEGIN
    FOR v_due IN
        SELECT d.*, p_limit - count(*) OVER () AS room, count(*) FILTER (WHERE leads) OVER () AS queues
        FROM (
            SELECT position, order_key, due_at,
                   order_key IS NOT NULL AND attempts = 0 AND error IS NULL AND NOT overtook AS leads
            FROM waybill_pending
            WHERE subscription_id = p_cursor.subscription_id AND due_at <= statement_timestamp()
              AND waybill_owns(p_cursor, bucket, tenant) AND type LIKE ANY (p_known)
            ORDER BY due_at LIMIT p_limit
        ) d ORDER BY due_at
    LOOP
        v_positions := v_positions || v_due.position;
        IF v_due.leads AND v_due.room > 0 THEN
            v_positions := v_positions || ARRAY(
                SELECT * FROM waybill_next_of_key(
                    p_cursor.subscription_id, v_due.order_key, v_due.position,
                    least(ceil(v_due.room::numeric / v_due.queues), p_limit - cardinality(v_positions))::integer));
        END IF;
        EXIT WHEN cardinality(v_positions) >= p_limit;
    END LOOP;
    RETURN v_positions;
END $$;

-- Copies events to the pending table. The first of a key that has no rows there is due; the others wait.
CREATE OR REPLACE FUNCTION waybill_park(p_subscription integer, p_positions bigint[], p_ordered boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    v_overtaken text[];
BEGIN
    WITH events AS MATERIALIZED (
        SELECT l.position, l.bucket, l.source, l.type, k.key, queue.last, k.key IS NOT NULL AND (
            queue.last IS NOT NULL OR row_number() OVER (PARTITION BY k.key ORDER BY l.position) > 1) AS held
        FROM waybill_log l
        CROSS JOIN LATERAL (SELECT CASE WHEN p_ordered THEN l.key END AS key) k
        LEFT JOIN LATERAL waybill_last_of_key(p_subscription, k.key) queue (last) ON true
        WHERE l.position = ANY (p_positions)
    ), parked AS (
        INSERT INTO waybill_pending (position, subscription_id, bucket, tenant, type, order_key, state, due_at)
        SELECT position, p_subscription, bucket, waybill_tenant_of(source), type, key,
               CASE WHEN held THEN 'waiting' ELSE 'due' END, CASE WHEN NOT held THEN clock_timestamp() END
        FROM events
    )
    SELECT array_agg(DISTINCT key) INTO v_overtaken FROM events WHERE position < last;
    -- A replay, or an added type, has brought events older than their key's queue.
    IF v_overtaken IS NOT NULL THEN
        UPDATE waybill_pending SET overtook = true
        WHERE subscription_id = p_subscription AND order_key = ANY (v_overtaken) AND state <> 'waiting';
    END IF;
END $$;
