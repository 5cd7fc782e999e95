-- Changing a lane. A worker locks the cursor only if its stamp is still the one that it read, and whoever moves the
-- cursor or adds or removes pending rows raises the stamp. So what the worker read without a lock is still true.

-- Begins a transaction that records progress without running a listener. Says whether it has the lane.
CREATE PROCEDURE waybill_lock_lane(p_subscription INT, p_lane INT, p_stamp BIGINT, p_silence_s INT)
SQL SECURITY INVOKER
BEGIN
    CALL waybill_begin(p_silence_s, p_silence_s);
    SELECT COUNT(*) FROM waybill_cursor
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND stamp = p_stamp AND unsettled IS NULL
    FOR UPDATE SKIP LOCKED;
END //

-- Opens a listener's transaction: locks the lane, and claims the event if one is given. Says whether it has the lane,
-- and whether the event was claimed before. It makes no plain read, so the snapshot is still the listener's to take.
CREATE PROCEDURE waybill_take(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_silence_s INT, p_lock_wait_s INT, p_first BIGINT,
    p_source VARBINARY(255), p_id VARBINARY(255)
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_locked INT;
    DECLARE v_claimed_before BOOLEAN DEFAULT FALSE;
    DECLARE CONTINUE HANDLER FOR 1062 SET v_claimed_before = TRUE;

    SELECT COUNT(*) INTO v_locked FROM waybill_cursor
    WHERE subscription_id = p_subscription AND first_bucket = p_lane AND stamp = p_stamp AND unsettled IS NULL
    FOR UPDATE SKIP LOCKED;
    IF v_locked THEN
        CALL waybill_limit(p_silence_s, p_lock_wait_s);
        -- A rollback takes this mark away, and a commit that is not Waybill's leaves it for all to see.
        UPDATE waybill_cursor SET unsettled = p_first, tally = 0
        WHERE subscription_id = p_subscription AND first_bucket = p_lane;
        SET @taken_subscription = p_subscription, @taken_lane = p_lane;
        IF p_id IS NOT NULL THEN
            INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
            VALUES (CONCAT('listener:', p_subscription), p_source, p_id, UTC_TIMESTAMP(6));
        END IF;
    ELSE
        ROLLBACK;
    END IF;
    SELECT v_locked, v_claimed_before;
END //

-- Adds to the count of the listener's transaction, and returns it as it was.
CREATE PROCEDURE waybill_tally(p_more INT) SQL SECURITY INVOKER
BEGIN
    DECLARE v_subscription INT DEFAULT @taken_subscription;
    DECLARE v_lane INT DEFAULT @taken_lane;
    SELECT IF(unsettled IS NULL, 0, tally) FROM waybill_cursor
    WHERE subscription_id = v_subscription AND first_bucket = v_lane FOR UPDATE;
    UPDATE waybill_cursor SET tally = tally + p_more WHERE subscription_id = v_subscription AND first_bucket = v_lane;
END //

-- The same for a business transaction, which has no row of its own. It makes one, and removes it with its last count.
-- The row is written before it is read, because looking for a missing one would lock the gap.
CREATE PROCEDURE waybill_own_tally(p_name VARBINARY(255), p_more INT, p_last BOOLEAN) SQL SECURITY INVOKER
BEGIN
    INSERT INTO waybill_claim (consumer, source, event_id, claimed_at, mark)
    VALUES ('tally', '', p_name, UTC_TIMESTAMP(6), p_more) ON DUPLICATE KEY UPDATE mark = mark + p_more;
    SELECT mark - p_more FROM waybill_claim WHERE consumer = 'tally' AND source = '' AND event_id = p_name FOR UPDATE;
    IF p_last THEN
        DELETE FROM waybill_claim WHERE consumer = 'tally' AND source = '' AND event_id = p_name;
    END IF;
END //

-- Moves the cursor, and commits if asked to. After a listener, only in the transaction that took the lane.
CREATE PROCEDURE waybill_settle(
    p_subscription INT, p_lane INT, p_stamp BIGINT, p_position BIGINT, p_taken BOOLEAN, p_commit BOOLEAN
) SQL SECURITY INVOKER
BEGIN
    UPDATE waybill_cursor SET position = p_position, stamp = stamp + 1, moved_at = UTC_TIMESTAMP(6), unsettled = NULL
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
