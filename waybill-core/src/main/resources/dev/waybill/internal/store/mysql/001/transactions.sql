-- Transactions in which the client takes part. The server ends the session of one that stays silent, or does not read
-- its results, which frees a frozen node's locks. Those limits belong to the session, so they are put back afterwards.

CREATE PROCEDURE waybill_limit(p_silence_s INT, p_lock_wait_s INT) SQL SECURITY INVOKER
BEGIN
    SET @own_wait_timeout = @@session.wait_timeout, @own_net_write_timeout = @@session.net_write_timeout,
        @own_lock_wait_timeout = @@session.innodb_lock_wait_timeout;
    SET SESSION wait_timeout = p_silence_s, net_write_timeout = p_silence_s,
        innodb_lock_wait_timeout = p_lock_wait_s;
END //

-- READ COMMITTED locks no gaps, so nothing that follows can stand in a publisher's way.
CREATE PROCEDURE waybill_begin(p_silence_s INT, p_lock_wait_s INT) SQL SECURITY INVOKER
BEGIN
    SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    START TRANSACTION;
    CALL waybill_limit(p_silence_s, p_lock_wait_s);
END //

-- With NULL it only puts the limits back, for a transaction that the application's manager ends.
CREATE PROCEDURE waybill_end(p_commit BOOLEAN) SQL SECURITY INVOKER
BEGIN
    IF p_commit THEN
        COMMIT;
    ELSEIF NOT p_commit THEN
        ROLLBACK;
    END IF;
    IF @own_wait_timeout IS NOT NULL THEN
        SET SESSION wait_timeout = CAST(@own_wait_timeout AS UNSIGNED),
            net_write_timeout = CAST(@own_net_write_timeout AS UNSIGNED),
            innodb_lock_wait_timeout = CAST(@own_lock_wait_timeout AS UNSIGNED), @own_wait_timeout = NULL;
    END IF;
END //

-- Ends the session of a listener that was given up. Inside a procedure, a proxy does not take the id for one of its own.
CREATE PROCEDURE waybill_end_session(p_id BIGINT UNSIGNED, p_server VARBINARY(300)) SQL SECURITY INVOKER
BEGIN
    IF CAST(CONCAT(@@hostname, ':', @@port) AS BINARY) = p_server THEN
        KILL p_id;
    END IF;
END //
