-- MySQL replaces a procedure by dropping it, and a call in between fails. So those that running nodes publish with get
-- successors under new names, and only the last one here, which publishers in SQL know by name, is replaced.

-- Makes a key or a source what is stored: followed by U+FDD0 and its tenant, if it has one.
CREATE PROCEDURE waybill_mark(p_what VARCHAR(20) CHARACTER SET utf8mb4, INOUT p_name LONGBLOB, p_tenant LONGBLOB)
SQL SECURITY INVOKER
BEGIN
    CALL waybill_check_name(p_what, p_name);
    IF INSTR(p_name, X'EFB790') + INSTR(p_name, X'EFB791') > 0 THEN
        CALL waybill_refuse(CONCAT('the ', p_what, ' has U+FDD0 or U+FDD1, which are kept for marking a tenant.'));
    ELSEIF LENGTH(p_tenant) > 0 THEN
        SET p_name = CONCAT(p_name, X'EFB790', p_tenant);
        IF LENGTH(p_name) > 255 THEN
            CALL waybill_refuse(CONCAT('the ', p_what, ' and the tenant together take more than 252 bytes. Shorten one.'));
        END IF;
    END IF;
END //

-- Publishes an event in the current transaction. The tenant, key, id, headers and source may be NULL.
CREATE PROCEDURE waybill_publish_for_tenant(
    p_tenant LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin,
    p_type LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin, p_key LONGTEXT CHARACTER SET utf8mb4,
    p_payload LONGTEXT CHARACTER SET utf8mb4, p_id LONGTEXT CHARACTER SET utf8mb4,
    p_headers LONGTEXT CHARACTER SET utf8mb4, p_source LONGTEXT CHARACTER SET utf8mb4
) SQL SECURITY INVOKER
BEGIN
    DECLARE v_id, v_source LONGBLOB;
    DECLARE v_key LONGBLOB DEFAULT p_key;
    DECLARE v_max_bytes INT;
    DECLARE v_seq BIGINT;
    DECLARE v_in_transaction BOOLEAN DEFAULT TRUE;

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
    IF LENGTH(p_tenant) > 100
        OR p_tenant REGEXP '[\\x{00}-\\x{1f}\\x{7f}-\\x{9f}\\x{200b}\\x{200e}\\x{200f}\\x{2028}-\\x{202e}\\x{2060}\\x{2066}-\\x{2069}\\x{feff}\\x{fdd0}\\x{fdd1}]'
        OR CONCAT(LEFT(p_tenant, 1), RIGHT(p_tenant, 1)) REGEXP '[ \\x{00a0}\\x{1680}\\x{2000}-\\x{200a}\\x{202f}\\x{205f}\\x{3000}]' THEN
        CALL waybill_refuse('the tenant is malformed. Give up to 100 bytes of printable text, with no space around it.');
    END IF;
    IF p_key IS NOT NULL THEN
        CALL waybill_mark('key', v_key, p_tenant);
    END IF;
    CALL waybill_check_name('event id', v_id);
    CALL waybill_mark('source', v_source, p_tenant);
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
        CALL waybill_write(v_id, p_id IS NOT NULL, v_source, p_type, v_key, NULL, 'application/json', p_headers,
            p_payload, v_seq);
    ELSE
        CALL waybill_write_alone(v_id, p_id IS NOT NULL, v_source, p_type, v_key, p_headers, p_payload);
    END IF;
    SET @waybill_event_id = CONVERT(v_id USING utf8mb4);
END //

CREATE PROCEDURE waybill_publish_full(
    p_type LONGTEXT CHARACTER SET utf8mb4, p_key LONGTEXT CHARACTER SET utf8mb4,
    p_payload LONGTEXT CHARACTER SET utf8mb4, p_id LONGTEXT CHARACTER SET utf8mb4,
    p_headers LONGTEXT CHARACTER SET utf8mb4, p_source LONGTEXT CHARACTER SET utf8mb4
) SQL SECURITY INVOKER
BEGIN
    CALL waybill_publish_for_tenant(NULL, p_type, p_key, p_payload, p_id, p_headers, p_source);
END //
