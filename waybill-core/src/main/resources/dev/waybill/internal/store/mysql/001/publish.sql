-- Publishing from SQL. The event's id is left in @waybill_event_id.

-- In auto-commit each statement would commit alone. Apart, because a trigger cannot call a procedure that commits.
CREATE PROCEDURE waybill_append_alone(
    p_id VARBINARY(255), p_own_id BOOLEAN, p_source VARBINARY(255), p_type VARBINARY(255), p_key VARBINARY(255),
    p_headers MEDIUMBLOB, p_payload LONGBLOB, p_reads_lock BOOLEAN
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_seq BIGINT;
    DECLARE v_known BOOLEAN;
    DECLARE v_guard INT DEFAULT CRC32(p_key) % 4096;
    DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
        ROLLBACK;
        RESIGNAL;
    END;
    -- MySQL runs no handler for a cancelled call, and would leave the transaction open. So the long waits come first.
    IF p_key IS NOT NULL THEN
        SELECT COUNT(*) INTO v_known FROM waybill_key WHERE `key` = p_key;
        IF v_known THEN
            SELECT COUNT(*) INTO v_known FROM waybill_key WHERE `key` = p_key FOR UPDATE;
        ELSE
            SELECT id INTO v_guard FROM waybill_key_guard WHERE id = v_guard FOR UPDATE;
        END IF;
    END IF;
    START TRANSACTION;
    CALL waybill_append(
        p_id, p_own_id, p_source, p_type, p_key, NULL, 'application/json', p_headers, p_payload, p_reads_lock, v_seq);
    COMMIT;
END //

-- SQL has no keys, so it takes an event of a sealed type only if its publisher has sealed it.
CREATE PROCEDURE waybill_check_sealed(p_type VARBINARY(255), p_json LONGTEXT CHARACTER SET utf8mb4)
SQL SECURITY INVOKER
BEGIN
    DECLARE v_revision, v_clear BIGINT DEFAULT 0;
    DECLARE v_paths, v_path, v_values, v_text LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
    versions: LOOP
        SELECT MIN(revision) INTO v_revision FROM waybill_sealed_type WHERE revision > v_revision AND type = p_type;
        IF v_revision IS NULL THEN
            LEAVE versions;
        END IF;
        SELECT CONVERT(paths USING utf8mb4) INTO v_paths FROM waybill_sealed_type WHERE revision = v_revision;
        -- The server finds no path in what is nested too deep for it.
        IF v_paths IS NULL OR (v_paths <> '' AND NOT JSON_VALID(p_json)) THEN
            CALL waybill_refuse('SQL cannot check or index the sensitive fields of this type. Publish it from a node with keys.');
        END IF;
        -- MariaDB would not match a path to such a name. The pattern passes values, and names without those escapes.
        IF v_paths <> '' AND VERSION() LIKE '%MariaDB%' AND p_json NOT REGEXP CONCAT(
                '^(?:[^"]++|"(?:[^"\\\\]++|\\\\.)*+"(?!\\s*+:)', '|"(?:[^"\\\\]++|\\\\(?!u00[2-7]).)*+")*+$') THEN
            CALL waybill_refuse('a name has an escaped ASCII character, and so may hide a sensitive field. Write it plainly.');
        END IF;
        -- MySQL keeps only the last of a repeated name, and then has fewer colons than the text. MariaDB checks each.
        IF v_paths <> '' AND VERSION() NOT LIKE '%MariaDB%' THEN
            SET v_values = JSON_EXTRACT(p_json, '$'),
                v_text = REPLACE(REPLACE(LOWER(p_json), '\\\\', ''), '\\u003a', ':');
            IF LENGTH(v_values) - LENGTH(REPLACE(v_values, ':', '')) < LENGTH(v_text) - LENGTH(REPLACE(v_text, ':', '')) THEN
                CALL waybill_refuse('a name is repeated within an object, and so may hide a sensitive field.');
            END IF;
        END IF;
        WHILE v_paths <> '' DO
            SET v_path = SUBSTRING_INDEX(v_paths, CHAR(10 USING utf8mb4), 1);
            SET v_paths = SUBSTRING(v_paths, CHAR_LENGTH(v_path) + 2);
            -- With two paths the answer is always an array. The second leads nowhere.
            SET v_values = JSON_EXTRACT(p_json, v_path, '$[1][1][1][1][1][1][1][1]');
            SELECT COUNT(*) INTO v_clear
            FROM JSON_TABLE(COALESCE(v_values, '[]'), '$[*]' COLUMNS (
                v LONGTEXT CHARACTER SET utf8mb4 PATH '$' DEFAULT '0' ON ERROR)) j
            WHERE v NOT REGEXP '^[$]sealed:1:[0-9]{1,10}:[A-Za-z0-9_-]{38,}+$';
            IF v_clear > 0 THEN
                CALL waybill_refuse(CONCAT('the sensitive field at ', LEFT(v_path, 60), ' is not sealed.'));
            END IF;
        END WHILE;
    END LOOP;
END //

-- Publishes an event in the current transaction. The key, id, headers and source may be NULL.
CREATE PROCEDURE waybill_publish_full(
    p_type LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4,
    p_payload LONGTEXT CHARACTER SET utf8mb4, p_id LONGTEXT CHARACTER SET utf8mb4,
    p_headers LONGTEXT CHARACTER SET utf8mb4, p_source LONGTEXT CHARACTER SET utf8mb4
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_id, v_source LONGBLOB;
    DECLARE v_max_bytes INT;
    DECLARE v_seq BIGINT;
    DECLARE v_in_transaction BOOLEAN DEFAULT TRUE;
    -- In a trigger, reads lock unless the binlog records rows.
    DECLARE v_reads_lock BOOLEAN DEFAULT (@@log_bin AND @@binlog_format <> 'ROW')
        OR /*!80000 @@transaction_isolation */ /*M! @@tx_isolation */ = 'SERIALIZABLE';

    SELECT source, max_payload_bytes INTO v_source, v_max_bytes FROM waybill_publisher_settings WHERE id = 1;
    SET v_source = COALESCE(CAST(p_source AS BINARY), v_source), v_id = p_id;
    IF p_id IS NULL THEN
        -- A UUIDv7: 48 bits of Unix milliseconds, the version, the variant, and bits from a hash of what is unique.
        SET v_id = CONCAT(
            LPAD(HEX(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) DIV 1000), 12, '0'),
            LEFT(SHA2(CONCAT(UUID(), RAND()), 256), 20));
        SET v_id = LOWER(CONVERT(CONCAT(
            LEFT(v_id, 8), '-', MID(v_id, 9, 4), '-7', MID(v_id, 14, 3), '-',
            HEX(8 + CONV(MID(v_id, 17, 1), 16, 10) % 4), MID(v_id, 18, 3), '-', RIGHT(v_id, 12)) USING ascii));
    END IF;

    CALL waybill_check_name('event type', p_type);
    IF p_type REGEXP '[\\x{01}-\\x{20}\\x{7f}-\\x{a0}*]|^[.]|[.][.]|[.]\\z' THEN
        CALL waybill_refuse('the event type is malformed. Join parts with single dots, without spaces or *.');
    END IF;
    IF p_key IS NOT NULL THEN
        CALL waybill_check_name('key', p_key);
    END IF;
    CALL waybill_check_name('event id', v_id);
    CALL waybill_check_name('source', v_source);
    IF p_payload IS NULL THEN
        CALL waybill_refuse('the payload is NULL. Pass JSON text, such as {}.');
    ELSEIF LENGTH(p_payload) > v_max_bytes THEN
        CALL waybill_refuse(CONCAT('the payload takes ', LENGTH(p_payload), ' bytes and the limit is ', v_max_bytes,
            '. Shorten it, or raise maxPayloadBytes.'));
    END IF;
    CALL waybill_check_json('payload', p_payload);
    CALL waybill_check_sealed(p_type, p_payload);
    IF p_headers IS NOT NULL THEN
        CALL waybill_check_headers(p_headers);
        -- As the server read them, so that what is stored is what was checked.
        SET p_headers = IF(JSON_LENGTH(p_headers) = 0, NULL, JSON_MERGE_PATCH('{}', p_headers));
    END IF;

    IF @@autocommit THEN
        -- A savepoint lasts only in a transaction, or in the statement that fired a trigger.
        BEGIN
            DECLARE CONTINUE HANDLER FOR 1305 SET v_in_transaction = FALSE;
            SAVEPOINT before_publishing;
            RELEASE SAVEPOINT before_publishing;
        END;
    END IF;
    IF v_in_transaction THEN
        CALL waybill_append(v_id, p_id IS NOT NULL, v_source, p_type, p_key, NULL, 'application/json', p_headers,
            p_payload, v_reads_lock, v_seq);
    ELSE
        CALL waybill_append_alone(v_id, p_id IS NOT NULL, v_source, p_type, p_key, p_headers, p_payload, v_reads_lock);
    END IF;
    SET @waybill_event_id = CONVERT(v_id USING utf8mb4);
END //

CREATE PROCEDURE waybill_publish(
    p_type LONGTEXT CHARACTER SET utf8mb4, p_key LONGTEXT CHARACTER SET utf8mb4,
    p_payload LONGTEXT CHARACTER SET utf8mb4
) SQL SECURITY INVOKER
BEGIN
    CALL waybill_publish_full(p_type, p_key, p_payload, NULL, NULL, NULL);
END //
