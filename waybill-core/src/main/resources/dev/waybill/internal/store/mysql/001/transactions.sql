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

CREATE PROCEDURE waybill_end(p_commit BOOLEAN) SQL SECURITY INVOKER
BEGIN
    IF p_commit THEN
        COMMIT;
    ELSE
        ROLLBACK;
    END IF;
    IF @own_wait_timeout IS NOT NULL THEN
        SET SESSION wait_timeout = CAST(@own_wait_timeout AS UNSIGNED),
            net_write_timeout = CAST(@own_net_write_timeout AS UNSIGNED),
            innodb_lock_wait_timeout = CAST(@own_lock_wait_timeout AS UNSIGNED), @own_wait_timeout = NULL;
    END IF;
END //
