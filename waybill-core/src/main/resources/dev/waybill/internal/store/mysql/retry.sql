-- Whoever needs a table queues behind an ALTER that waits for it. So each waits for a second, lets the others pass, and
-- tries again.
CREATE PROCEDURE waybill_execute_alteration() SQL SECURITY INVOKER
trying: BEGIN
    DECLARE v_give_up DATETIME(6) DEFAULT UTC_TIMESTAMP(6) + INTERVAL '60' SECOND;
    WHILE UTC_TIMESTAMP(6) < v_give_up DO
        BEGIN
            DECLARE EXIT HANDLER FOR 1205, 1213 DO SLEEP(1);
            EXECUTE alteration;
            LEAVE trying;
        END;
    END WHILE;
    SIGNAL SQLSTATE '55P03' SET MESSAGE_TEXT =
        'A long transaction has kept the migration from a lock for a minute. End it, or pause slow listeners, and migrate again.';
END //
