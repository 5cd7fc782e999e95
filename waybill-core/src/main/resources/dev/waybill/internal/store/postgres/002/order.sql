-- Puts each key's queue back in order, after a replay or an added type has made older events owed. The caller holds the
-- subscription's lanes.
CREATE FUNCTION waybill_reorder(p_subscription integer) RETURNS void LANGUAGE plpgsql SET jit = off AS $$
DECLARE
    v_positions bigint[];
BEGIN
    -- These join their queues now, since a retry could empty a queue before the cursor got to them.
    v_positions := ARRAY(
        SELECT l.position
        FROM (SELECT order_key, max(position) AS last, min(bucket) AS bucket FROM waybill_pending
              WHERE subscription_id = p_subscription AND order_key IS NOT NULL GROUP BY order_key) queue
        JOIN waybill_cursor c ON c.subscription_id = p_subscription AND queue.bucket BETWEEN c.first_bucket AND c.last_bucket
        CROSS JOIN LATERAL (
            SELECT position FROM waybill_log
            WHERE key = queue.order_key AND position > c.position AND position < queue.last OFFSET 0) l
        WHERE waybill_is_owed(p_subscription, l.position));
    PERFORM waybill_park(p_subscription, v_positions, true);

    -- A head that is not the oldest leaves its queue, which makes the oldest due, and joins it again.
    v_positions := ARRAY(
        SELECT position FROM waybill_pending head
        WHERE subscription_id = p_subscription AND overtook AND state IN ('due', 'failed') AND NOT uncertain
          AND position > (SELECT * FROM waybill_next_of_key(p_subscription, head.order_key, 0, 1))
        FOR UPDATE);
    PERFORM waybill_release(p_subscription, v_positions);
    PERFORM waybill_park(p_subscription, v_positions, true);
END $$;
