-- The recovery poll: one call that finds all the work there is for a node's subscriptions, which come as "1,2,3".

-- Notes that they are attended, at most every 15 seconds, so that most idle polls write nothing.
CREATE PROCEDURE waybill_attend(p_subscriptions TEXT CHARACTER SET ascii, p_poll_ms BIGINT) SQL SECURITY INVOKER
BEGIN
    DECLARE v_id, v_locked INT;
    DECLARE stale CURSOR FOR
        SELECT id FROM waybill_subscription
        WHERE FIND_IN_SET(id, p_subscriptions) AND (attended_until IS NULL
           OR attended_until < UTC_TIMESTAMP(6) + INTERVAL (p_poll_ms + 15000) * 1000 MICROSECOND);
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE stale;

    OPEN stale;
    LOOP
        FETCH stale INTO v_id;
        SELECT COUNT(*) INTO v_locked FROM waybill_subscription WHERE id = v_id FOR UPDATE SKIP LOCKED;
        IF v_locked THEN
            UPDATE waybill_subscription
            SET attended_until = UTC_TIMESTAMP(6) + INTERVAL (p_poll_ms + 30000) * 1000 MICROSECOND WHERE id = v_id;
        END IF;
    END LOOP;
END //

-- Moves to the head every cursor that wants nothing in between. One scan of the log's recent types serves them all.
CREATE PROCEDURE waybill_advance_idle(p_subscriptions TEXT CHARACTER SET ascii, p_from BIGINT, p_head BIGINT)
SQL SECURITY INVOKER
BEGIN
    DECLARE v_subscription, v_lane, v_locked INT;
    DECLARE v_stamp BIGINT;
    DECLARE idle CURSOR FOR
        SELECT c.subscription_id, c.first_bucket, c.stamp
        FROM waybill_cursor c LEFT JOIN (
            SELECT t.subscription_id, MAX(recent.newest) AS newest
            FROM (SELECT type, MAX(position) AS newest FROM waybill_log FORCE INDEX (PRIMARY)
                  WHERE position > p_from AND position <= p_head GROUP BY type) recent
            JOIN waybill_subscription_type t ON recent.type LIKE t.like_pattern ESCAPE '!'
            GROUP BY t.subscription_id
        ) wanted ON wanted.subscription_id = c.subscription_id
        WHERE FIND_IN_SET(c.subscription_id, p_subscriptions) AND c.position >= p_from AND c.position < p_head
          AND COALESCE(wanted.newest, 0) <= c.position;
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE idle;

    OPEN idle;
    LOOP
        FETCH idle INTO v_subscription, v_lane, v_stamp;
        -- The stamp rules out a cursor whose subscription gained a type since it was read.
        SELECT COUNT(*) INTO v_locked FROM waybill_cursor
        WHERE subscription_id = v_subscription AND first_bucket = v_lane AND stamp = v_stamp AND unsettled IS NULL
        FOR UPDATE SKIP LOCKED;
        IF v_locked THEN
            UPDATE waybill_cursor SET position = p_head, stamp = stamp + 1, moved_at = UTC_TIMESTAMP(6)
            WHERE subscription_id = v_subscription AND first_bucket = v_lane;
        END IF;
    END LOOP;
END //

-- Returns a result for each that has pending events due now or later. One query for all would pass every waiting row.
CREATE PROCEDURE waybill_next_due(p_subscriptions TEXT CHARACTER SET ascii) SQL SECURITY INVOKER
BEGIN
    DECLARE v_id INT;
    DECLARE busy CURSOR FOR
        SELECT id FROM waybill_subscription s
        WHERE FIND_IN_SET(id, p_subscriptions) AND COALESCE(
            (SELECT 1 FROM waybill_pending FORCE INDEX (by_state) WHERE state = 'due' AND subscription_id = s.id LIMIT 1),
            (SELECT 1 FROM waybill_pending FORCE INDEX (by_state) WHERE state = 'running' AND subscription_id = s.id LIMIT 1),
            0);
    DECLARE EXIT HANDLER FOR NOT FOUND CLOSE busy;

    OPEN busy;
    LOOP
        FETCH busy INTO v_id;
        SELECT v_id, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), COALESCE(MIN(due_at), UTC_TIMESTAMP(6)))
        FROM waybill_pending WHERE subscription_id = v_id;
    END LOOP;
END //

-- Returns one row about the installation, then one per lane that is not paused, and then when pending events are due.
CREATE PROCEDURE waybill_survey(p_subscriptions TEXT CHARACTER SET ascii, p_sweep BOOLEAN, p_poll_ms BIGINT)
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
    WHERE FIND_IN_SET(c.subscription_id, p_subscriptions) AND c.position < v_head AND c.position >= v_head - 50000
      AND (c.position >= v_head - 2000 OR (
          SELECT TRUE FROM waybill_log l FORCE INDEX (PRIMARY) STRAIGHT_JOIN waybill_subscription_type t
          WHERE l.position = c.position + 1 AND t.subscription_id = c.subscription_id
            AND l.type LIKE t.like_pattern ESCAPE '!' LIMIT 1) IS NULL);
    IF v_from IS NOT NULL THEN
        CALL waybill_advance_idle(p_subscriptions, v_from, v_head);
    END IF;
    COMMIT;

    SELECT v_head, v_first IS NOT NULL, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), v_next_scheduled);
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SELECT c.subscription_id, c.first_bucket, c.last_bucket, c.position < v_head
    FROM waybill_subscription s JOIN waybill_cursor c ON c.subscription_id = s.id
    WHERE FIND_IN_SET(s.id, p_subscriptions) AND NOT s.paused;
    CALL waybill_next_due(p_subscriptions);
    COMMIT;
END //
