-- Changing a lane. A worker locks the cursor only if its stamp is still the one that it read, and whoever moves the
-- cursor or adds or removes pending rows draws a new one. The worker also names the newest row of the log that it saw,
-- its anchor. So what it read without a lock is still true, even on a server that has taken over from another.

-- Begins a transaction that records progress without running a listener. Says whether it has the lane.
CREATE PROCEDURE waybill_lock_lane(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_anchor BIGINT, p_anchor_at DATETIME(6), p_silence_s INT
) SQL SECURITY INVOKER
BEGIN
    CALL waybill_begin(p_silence_s, p_silence_s);
    -- The lock does not reach into the subquery.
    SELECT COUNT(*) FROM waybill_cursor
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND stamp = p_stamp AND unsettled IS NULL
      AND (p_anchor_at IS NULL OR p_anchor_at = (SELECT sequenced_at FROM waybill_log WHERE position = p_anchor))
    FOR UPDATE SKIP LOCKED;
END //

-- Opens a listener's transaction: locks the lane, takes one of p_slots unless that is 0, and claims the event if one is
-- given. Says whether it has the lane, whether it has a slot, and whether the event was claimed before.
-- Without p_silence_s, the limits of the transaction before are still on.
CREATE PROCEDURE waybill_take(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_anchor BIGINT, p_anchor_at DATETIME(6),
    p_slots INT, p_silence_s INT, p_lock_wait_s INT, p_first BIGINT, p_source VARBINARY(255), p_id VARBINARY(255)
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_locked INT DEFAULT 1;
    DECLARE v_has_slot INT DEFAULT p_slots = 0;
    DECLARE v_slot INT DEFAULT 0;
    DECLARE v_name VARBINARY(16);
    DECLARE v_claimed_before BOOLEAN DEFAULT FALSE;
    DECLARE CONTINUE HANDLER FOR 1062 SET v_claimed_before = TRUE;

    IF p_anchor_at IS NOT NULL THEN
        SELECT COUNT(*) INTO v_locked FROM waybill_log WHERE position = p_anchor AND sequenced_at = p_anchor_at;
        -- That was the only plain read, so the snapshot is again the listener's to take.
        COMMIT AND CHAIN NO RELEASE;
    END IF;
    IF v_locked THEN
        SELECT COUNT(*) INTO v_locked FROM waybill_cursor
        WHERE subscription_id = p_subscription AND first_bucket = p_lane AND stamp = p_stamp AND unsettled IS NULL
        FOR UPDATE SKIP LOCKED;
    END IF;
    -- One by one, because a range would lock gaps. Lanes begin at different slots, and mostly get their first.
    WHILE v_locked AND NOT v_has_slot AND v_slot < p_slots DO
        SET v_name = CONCAT(p_subscription, '/', ((p_lane + 1) * p_slots DIV 1024 + v_slot) % p_slots), v_slot = v_slot + 1;
        SELECT COUNT(*) INTO v_has_slot FROM waybill_lock WHERE name = v_name FOR UPDATE SKIP LOCKED;
    END WHILE;
    IF v_locked AND v_has_slot THEN
        IF p_silence_s IS NOT NULL THEN
            CALL waybill_limit(p_silence_s, p_lock_wait_s);
        END IF;
        -- A rollback takes this mark away, and a commit that is not Waybill's leaves it for all to see.
        UPDATE waybill_cursor SET unsettled = p_first, tally = 0
        WHERE subscription_id = p_subscription AND first_bucket = p_lane;
        SET @taken_subscription = p_subscription, @taken_lane = p_lane;
        IF p_id IS NOT NULL THEN
            INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
            VALUES (CONCAT('listener:', p_subscription), p_source, p_id, UTC_TIMESTAMP(6));
        END IF;
    ELSE
        CALL waybill_end(FALSE);
    END IF;
    SELECT v_locked, v_has_slot, v_claimed_before;
END //

-- Moves the cursor, and commits if asked to. After a listener, only in the transaction that took the lane.
CREATE PROCEDURE waybill_settle(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_next_stamp BIGINT, p_position BIGINT, p_taken BOOLEAN,
    p_commit BOOLEAN
) SQL SECURITY INVOKER
BEGIN
    UPDATE waybill_cursor SET position = p_position, stamp = p_next_stamp, moved_at = UTC_TIMESTAMP(6), unsettled = NULL
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND stamp = p_stamp
      AND (unsettled IS NOT NULL) = p_taken;
    IF ROW_COUNT() = 0 THEN
        SIGNAL SQLSTATE '2D000' SET MESSAGE_TEXT =
            'The listener lost its transaction and its claim, by a rollback or a deadlock. Throw an exception instead.';
    END IF;
    IF p_commit THEN
        CALL waybill_end(TRUE);
    END IF;
END //

-- Ends one event's transaction and begins the next one's, in one round trip.
CREATE PROCEDURE waybill_settle_and_take(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_next_stamp BIGINT, p_position BIGINT,
    p_slots INT, p_first BIGINT, p_source VARBINARY(255), p_id VARBINARY(255)
) SQL SECURITY INVOKER
BEGIN
    CALL waybill_settle(p_subscription, p_lane, p_stamp, p_next_stamp, p_position, TRUE, FALSE);
    COMMIT;
    CALL waybill_take(p_subscription, p_lane, p_next_stamp, 0, NULL, p_slots, NULL, NULL, p_first, p_source, p_id);
END //
