-- Reading a lane. It takes no lock, so that a client frozen while it receives payloads holds nothing up.

-- Returns one row about the lane, or none if it is paused or gone. Usually the events from the log follow, and the
-- transaction ends. If the subscription has pending events that are due now or later, the snapshot stays open for the
-- caller, who then calls waybill_end. p_known has the caller's patterns, with a space on both sides of each.
CREATE PROCEDURE waybill_read(
    p_subscription INT, p_lane INT, p_ordered BOOLEAN, p_limit INT, p_small INT, p_scan INT, p_known MEDIUMBLOB
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_position, v_stamp, v_unsettled, v_head, v_through, v_plain_after BIGINT;
    DECLARE v_last_bucket, v_patterns, v_known, v_slots INT;
    DECLARE v_pattern, v_tenant VARBINARY(510);
    DECLARE v_without VARBINARY(7000);
    DECLARE v_has_due, v_holds_keys, v_wants_incoming BOOLEAN;

    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
    SELECT MAX(c.position), MAX(c.stamp), MAX(c.unsettled), MAX(c.last_bucket), MAX(s.wants_incoming), MAX(s.slots),
           MAX(c.tenant), MAX(c.without_tenants),
           MAX(GREATEST(s.replayed_through, t.after_position)), COUNT(*), MAX(t.like_pattern),
           SUM(INSTR(p_known, CONCAT(X'20', t.pattern, X'20')) > 0),
           COALESCE((SELECT MAX(position) FROM waybill_log), 0),
           (SELECT MIN(due_at) FROM waybill_pending WHERE subscription_id = p_subscription) IS NOT NULL,
           (SELECT MAX(order_key) FROM waybill_pending WHERE subscription_id = p_subscription) IS NOT NULL
    INTO v_position, v_stamp, v_unsettled, v_last_bucket, v_wants_incoming, v_slots, v_tenant, v_without,
         v_plain_after, v_patterns, v_pattern, v_known, v_head, v_has_due, v_holds_keys
    FROM waybill_cursor c, waybill_subscription s, waybill_subscription_type t
    WHERE c.subscription_id = p_subscription AND c.first_bucket = p_lane AND s.id = p_subscription AND NOT s.paused
      AND NOT c.paused AND t.subscription_id = p_subscription;
    SET v_through = GREATEST(v_position, LEAST(v_head, v_position + p_scan));

    SELECT v_position, v_stamp, v_head, v_through, v_last_bucket, v_has_due, v_unsettled, v_slots,
           (SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', sequenced_at) FROM waybill_log WHERE position = v_head),
           -- How many patterns alone decide what the lane delivers next, if they do and the caller knows them all.
           IF(v_known = v_patterns AND v_wants_incoming AND v_position >= v_plain_after
                  AND NOT v_has_due AND NOT (p_ordered AND v_holds_keys), v_patterns, 0),
           v_tenant, v_without
    FROM DUAL WHERE v_patterns > 0;
    IF v_has_due AND v_patterns > 0 THEN
        CALL waybill_limit(10, 10);
    ELSE
        IF v_patterns = 1 AND NOT v_holds_keys AND v_position >= v_plain_after AND v_tenant = '' AND v_without = '' THEN
            -- What waybill_read_log comes to in the usual case. Its subqueries take longer to plan than this to run.
            SELECT l.position, l.size, FALSE, 0, FALSE, NULL, NULL,
                   l.event_id, l.source, CAST(l.type AS BINARY), l.`key`, l.key_version,
                   TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.occurred_at), l.content_type, body.headers, body.payload,
                   l.incoming, l.sender_version, l.bucket
            FROM waybill_log l FORCE INDEX (PRIMARY)
            LEFT JOIN waybill_log body FORCE INDEX (PRIMARY) ON body.position = IF(l.size <= p_small, l.position, NULL)
            WHERE l.position > v_position AND l.position <= v_through AND l.bucket BETWEEN p_lane AND v_last_bucket
              AND (v_wants_incoming OR NOT l.incoming) AND l.type LIKE v_pattern ESCAPE '!'
            ORDER BY l.position LIMIT p_limit;
        ELSEIF v_through > v_position THEN
            CALL waybill_read_log(
                p_subscription, p_lane % 1024, v_last_bucket, v_tenant, v_without, v_position, v_through, p_ordered,
                p_limit, p_small);
        END IF;
        COMMIT;
    END IF;
END //

-- The next events that a lane wants from the log, each with whether it is held behind its key. Those larger than
-- p_small come without their headers and payload, which the server then does not read either.
CREATE PROCEDURE waybill_read_log(
    p_subscription INT, p_first_bucket INT, p_last_bucket INT, p_tenant VARBINARY(100), p_without VARBINARY(7000),
    p_after BIGINT, p_through BIGINT, p_ordered BOOLEAN, p_limit INT, p_small INT
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_consumer VARBINARY(300) DEFAULT CONCAT('listener:', p_subscription);
    DECLARE v_listed VARBINARY(7000) DEFAULT IF(p_tenant = '', p_without, CONCAT(X'0A', p_tenant, X'0A'));
    DECLARE v_plain_after BIGINT;
    DECLARE v_holds_keys, v_wants_incoming BOOLEAN;

    SELECT GREATEST(replayed_through,
                    (SELECT MAX(after_position) FROM waybill_subscription_type WHERE subscription_id = p_subscription)),
           p_ordered AND (SELECT MAX(order_key) FROM waybill_pending WHERE subscription_id = p_subscription) IS NOT NULL,
           wants_incoming
    INTO v_plain_after, v_holds_keys, v_wants_incoming FROM waybill_subscription WHERE id = p_subscription;

    SELECT l.position, l.size,
           v_holds_keys AND (SELECT 1 FROM waybill_pending FORCE INDEX (by_key)
                             WHERE subscription_id = p_subscription AND order_key = l.`key` LIMIT 1) IS NOT NULL,
           0, FALSE, NULL, NULL,
           l.event_id, l.source, CAST(l.type AS BINARY), l.`key`, l.key_version,
           TIMESTAMPDIFF(MICROSECOND, '1970-01-01', l.occurred_at), l.content_type, body.headers, body.payload,
           l.incoming, l.sender_version, l.bucket
    FROM waybill_log l FORCE INDEX (PRIMARY)
    LEFT JOIN waybill_log body FORCE INDEX (PRIMARY) ON body.position = IF(l.size <= p_small, l.position, NULL)
    WHERE l.position > p_after AND l.position <= p_through AND l.bucket BETWEEN p_first_bucket AND p_last_bucket
      -- Whether the event's tenant is the one that is listed, or none of those.
      AND (v_listed = '' OR (p_tenant <> '') = ((INSTR(v_listed, CONCAT(X'0A', SUBSTRING(
              l.source, NULLIF(INSTR(l.source, X'EFB790') + INSTR(l.source, X'EFB791'), 0) + 3), X'0A')) > 0) IS TRUE))
      AND (v_wants_incoming OR NOT l.incoming)
      AND (SELECT 1 FROM waybill_subscription_type t
           WHERE t.subscription_id = p_subscription AND l.type LIKE t.like_pattern ESCAPE '!'
             AND (l.position > t.after_position OR (l.occurred_at >= t.history_from AND l.position > t.history_after))
           LIMIT 1) IS NOT NULL
      AND (l.position > v_plain_after
           OR (SELECT 1 FROM waybill_pending WHERE position = l.position AND subscription_id = p_subscription) IS NULL
          AND (SELECT 1 FROM waybill_claim
               WHERE consumer = v_consumer AND source = l.source AND event_id = l.event_id) IS NULL)
    ORDER BY l.position LIMIT p_limit;
END //
