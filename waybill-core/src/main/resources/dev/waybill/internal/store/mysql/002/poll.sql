-- The recovery poll: one call that finds all the work there is for a node's subscriptions, which come as "1,2,3".

-- Moves idle cursors to the head, so that they do not hold pruning back. To move them all at each poll would multiply
-- the writes of a quiet installation, so it takes the hindmost few, and those that would make the next scan long.
CREATE PROCEDURE waybill_advance_some(p_subscriptions TEXT CHARACTER SET ascii, p_from BIGINT, p_head BIGINT)
SQL SECURITY INVOKER
BEGIN
    DECLARE v_subscription, v_lane, v_locked INT;
    DECLARE v_stamp, v_position BIGINT;
    DECLARE v_place INT DEFAULT 0;
    DECLARE idle CURSOR FOR
        SELECT c.subscription_id, c.first_bucket, c.stamp, c.position
        FROM waybill_cursor c LEFT JOIN (
            SELECT t.subscription_id, MAX(recent.newest) AS newest
            FROM (SELECT type, MAX(position) AS newest FROM waybill_log FORCE INDEX (PRIMARY)
                  WHERE position > p_from AND position <= p_head GROUP BY type) recent
            JOIN waybill_subscription_type t ON recent.type LIKE t.like_pattern ESCAPE '!'
            GROUP BY t.subscription_id
        ) wanted ON wanted.subscription_id = c.subscription_id
        WHERE FIND_IN_SET(c.subscription_id, p_subscriptions) AND c.position >= p_from AND c.position < p_head
          AND COALESCE(wanted.newest, 0) <= c.position
        ORDER BY c.position;
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE idle;

    OPEN idle;
    moving: LOOP
        FETCH idle INTO v_subscription, v_lane, v_stamp, v_position;
        SET v_place = v_place + 1;
        IF v_place > 8 AND v_position >= p_head - 2000 THEN
            LEAVE moving;
        END IF;
        -- The stamp rules out a cursor whose subscription gained a type since it was read.
        SELECT COUNT(*) INTO v_locked FROM waybill_cursor
        WHERE subscription_id = v_subscription AND first_bucket = v_lane AND stamp = v_stamp AND unsettled IS NULL
        FOR UPDATE SKIP LOCKED;
        IF v_locked THEN
            UPDATE waybill_cursor
            SET position = p_head, stamp = CONV(LEFT(SHA2(UUID(), 256), 15), 16, 10), moved_at = UTC_TIMESTAMP(6)
            WHERE subscription_id = v_subscription AND first_bucket = v_lane;
        END IF;
    END LOOP;
    CLOSE idle;
END //

-- Returns one row about the installation, then one per lane that is not paused, and then when pending events are due.
CREATE PROCEDURE waybill_poll(p_subscriptions TEXT CHARACTER SET ascii, p_sweep BOOLEAN, p_poll_ms BIGINT, p_window INT)
SQL SECURITY INVOKER
BEGIN
    DECLARE v_low_water, v_first, v_head, v_from BIGINT;
    DECLARE v_next_scheduled DATETIME(6);
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        ROLLBACK;
        RESIGNAL;
    END;

    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    START TRANSACTION;
    -- This fails on a read-only server, although it changes nothing.
    UPDATE waybill_epoch SET id = id WHERE FALSE;
    SELECT IF(p_sweep, 0, low_water) INTO v_low_water FROM waybill_sequencer WHERE id = 1;
    -- In one snapshot: an event that another node moves meanwhile shows in the outbox or in the head.
    SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0)),
           (SELECT MIN(seq) FROM waybill_outbox WHERE seq > v_low_water), (SELECT MIN(due_at) FROM waybill_scheduled)
    INTO v_head, v_first, v_next_scheduled FROM waybill_installation WHERE id = 1;
    CALL waybill_attend(p_subscriptions, p_poll_ms);
    -- A backlog is not scanned for the sake of the lanes that are working through it.
    SELECT MIN(c.position) INTO v_from FROM waybill_cursor c
    WHERE FIND_IN_SET(c.subscription_id, p_subscriptions) AND c.position < v_head AND c.position >= v_head - p_window
      AND (c.position >= v_head - 2000 OR (
          SELECT TRUE FROM waybill_log l FORCE INDEX (PRIMARY) STRAIGHT_JOIN waybill_subscription_type t
          WHERE l.position = c.position + 1 AND t.subscription_id = c.subscription_id
            AND l.type LIKE t.like_pattern ESCAPE '!' LIMIT 1) IS NULL);
    IF v_from IS NOT NULL THEN
        CALL waybill_advance_some(p_subscriptions, v_from, v_head);
    END IF;
    COMMIT;

    SELECT v_head, v_first IS NOT NULL, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), v_next_scheduled);
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET v_from = COALESCE(v_from, v_head);
    SELECT c.subscription_id, c.first_bucket, c.last_bucket,
           c.position < v_from OR c.position < COALESCE(wanted.newest, 0), c.split_off,
           (c.slow_until > UTC_TIMESTAMP(6)) IS TRUE, c.tenant
    FROM waybill_subscription s JOIN waybill_cursor c ON c.subscription_id = s.id LEFT JOIN (
        SELECT t.subscription_id, MAX(recent.newest) AS newest
        FROM (SELECT type, MAX(position) AS newest FROM waybill_log FORCE INDEX (PRIMARY)
              WHERE position > v_from AND position <= v_head GROUP BY type) recent
        JOIN waybill_subscription_type t ON recent.type LIKE t.like_pattern ESCAPE '!'
        GROUP BY t.subscription_id
    ) wanted ON wanted.subscription_id = c.subscription_id
    WHERE FIND_IN_SET(s.id, p_subscriptions) AND NOT s.paused AND NOT c.paused;
    CALL waybill_next_due(p_subscriptions);
    COMMIT;
END //
