-- Pruning, one batch per call. It shares a lock with registration and replay, which move cursors back, and with other
-- nodes' pruning. While that is taken, a call returns no row.

-- Looks at the next batch of the log, after p_after or else after the last position pruned. Events that are pending
-- stay, and a later walk from 0 gets them.
CREATE FUNCTION waybill_prune_log(p_after bigint, p_limit integer)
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
            SELECT ctid FROM batch b WHERE (SELECT true FROM waybill_pending WHERE position = b.position LIMIT 1) IS NULL))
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

-- Removes old claims from p_from on, but none whose event is scheduled, or in the log, where a replay or a retry
-- could meet it. Returns the time that it reached.
CREATE FUNCTION waybill_prune_claims(p_from timestamptz, p_limit integer)
RETURNS TABLE (o_removed integer, o_reached timestamptz) LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_before timestamptz;
BEGIN
    IF NOT pg_try_advisory_xact_lock(1463966002, 'waybill_log'::regclass::oid::integer) THEN
        RETURN;
    END IF;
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
        RETURNING claimed_at
    )
    SELECT count(*), max(claimed_at) INTO o_removed, o_reached FROM removed;
    RETURN NEXT;
END $$;

-- The record of a skipped or expired event stays for the claim window, and for as long as the event does.
CREATE FUNCTION waybill_prune_dropped(p_limit integer) RETURNS integer LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    v_removed integer;
BEGIN
    DELETE FROM waybill_dropped WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM waybill_dropped d
        WHERE dropped_at < (SELECT now() - claim_retention FROM waybill_installation WHERE id = 1)
          AND (SELECT true FROM waybill_log WHERE position = d.position) IS NULL
        ORDER BY dropped_at LIMIT p_limit FOR UPDATE SKIP LOCKED));
    GET DIAGNOSTICS v_removed = ROW_COUNT;
    RETURN v_removed;
END $$;
