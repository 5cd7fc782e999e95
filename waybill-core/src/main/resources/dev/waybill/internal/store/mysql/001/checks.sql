-- The limits of the Java API, for publishers in SQL.

CREATE PROCEDURE waybill_refuse(p_reason VARCHAR(110) CHARACTER SET utf8mb4) SQL SECURITY INVOKER
BEGIN
    DECLARE v_message VARCHAR(128) CHARACTER SET utf8mb4 DEFAULT CONCAT('Cannot publish: ', p_reason);
    SIGNAL SQLSTATE '22023' SET MESSAGE_TEXT = v_message;
END //

CREATE PROCEDURE waybill_check_name(p_what VARCHAR(20) CHARACTER SET utf8mb4, p_value LONGBLOB) SQL SECURITY INVOKER
BEGIN
    IF COALESCE(LENGTH(p_value), 0) = 0 THEN
        CALL waybill_refuse(CONCAT('the ', p_what, ' is empty. Give it at least one character.'));
    ELSEIF LENGTH(p_value) > 255 THEN
        CALL waybill_refuse(CONCAT('the ', p_what, ' takes ', LENGTH(p_value), ' bytes. Shorten it to 255.'));
    ELSEIF INSTR(p_value, X'00') > 0 THEN
        CALL waybill_refuse(CONCAT('the ', p_what, ' contains a NUL character. Remove or encode it.'));
    END IF;
END //

-- JSON_VALID stops at a depth of 100 on MySQL and 32 on MariaDB, where it also lets mistakes through. So this replaces
-- each string by one mark and each other scalar by another, and then the innermost arrays and objects, level by level.
CREATE PROCEDURE waybill_check_json(
    p_what VARCHAR(20) CHARACTER SET utf8mb4, p_json LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
) SQL SECURITY INVOKER
checking: BEGIN
    -- MySQL matches only text. MariaDB would check all of a text's encoding again for each match.
    DECLARE v_rest /*!80000 LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin */ /*M! LONGBLOB */
        DEFAULT REPLACE(p_json, '\\\\', '_');
    DECLARE v_length BIGINT DEFAULT -1;
    DECLARE v_depth INT DEFAULT 0;
    DECLARE v_valid BOOLEAN DEFAULT FALSE;
    -- MySQL's limits on regular expressions.
    DECLARE EXIT HANDLER FOR 3698, 3699
        CALL waybill_refuse(CONCAT('the ', p_what, ' is not JSON, or is both large and more than 100 deep.'));

    BEGIN
        DECLARE CONTINUE HANDLER FOR 3157 SET v_valid = FALSE;
        SET v_valid = FALSE /*!80000 OR JSON_VALID(p_json) */;
    END;
    IF INSTR(CAST(p_json AS BINARY), X'00') = 0 AND v_valid THEN
        LEAVE checking;
    END IF;

    -- The marks are control characters, which JSON does not allow as they are.
    IF v_rest NOT REGEXP '[\\x{00}-\\x{08}]' THEN
        SET v_rest = REGEXP_REPLACE(v_rest, '\\\\(?:["/bfnrt]|u[0-9a-fA-F]{4})', '_');
        SET v_rest = REGEXP_REPLACE(v_rest, '"[^"\\\\\\x{00}-\\x{1f}]*+"', _utf8mb4 X'01');
        SET v_rest = REGEXP_REPLACE(
            v_rest, 'true|false|null|-?(?:0|[1-9][0-9]*+)(?:[.][0-9]++)?(?:[eE][+-]?[0-9]++)?', _utf8mb4 X'02');
        SET v_rest = REGEXP_REPLACE(v_rest, '[ \\t\\r\\n]++', '');
        WHILE LENGTH(v_rest) > 1 AND LENGTH(v_rest) <> v_length DO
            SET v_length = LENGTH(v_rest);
            SET v_rest = REGEXP_REPLACE(v_rest, CONCAT(
                '\\[(?:[\\x{01}\\x{02}](?:,[\\x{01}\\x{02}])*+)?\\]|',
                '\\{(?:\\x{01}:[\\x{01}\\x{02}](?:,\\x{01}:[\\x{01}\\x{02}])*+)?\\}'), _utf8mb4 X'02');
            SET v_depth = v_depth + 1;
            IF v_depth > 200 AND LENGTH(v_rest) <> v_length THEN
                CALL waybill_refuse(CONCAT('the ', p_what, ' is nested more than 200 deep. Flatten it.'));
            END IF;
        END WHILE;
        IF CAST(v_rest AS BINARY) IN (X'01', X'02') THEN
            LEAVE checking;
        END IF;
    END IF;
    CALL waybill_refuse(CONCAT('the ', p_what, ' is not JSON. Give exactly one value, such as {}.'));
END //

CREATE PROCEDURE waybill_check_headers(p_headers LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin)
SQL SECURITY INVOKER
BEGIN
    DECLARE v_names, v_name, v_value LONGTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
    DECLARE v_next, v_bytes INT DEFAULT 0;

    IF LENGTH(p_headers) > 8 * 16384 THEN
        CALL waybill_refuse('the headers take more than 16384 bytes. Move the data into the payload.');
    END IF;
    CALL waybill_check_json('text of the headers', p_headers);
    IF JSON_TYPE(p_headers) <> 'OBJECT' THEN
        CALL waybill_refuse('the headers must be a JSON object of strings, such as {"tenant": "7"}.');
    END IF;
    SET v_names = JSON_KEYS(p_headers);
    WHILE v_next < JSON_LENGTH(v_names) DO
        SET v_name = JSON_UNQUOTE(JSON_EXTRACT(v_names, CONCAT('$[', v_next, ']')));
        IF LENGTH(v_name) NOT BETWEEN 1 AND 255 OR v_name REGEXP '[^A-Za-z0-9._-]' THEN
            CALL waybill_refuse('a header name must be 1 to 255 ASCII letters, digits, dots, dashes or underscores.');
        END IF;
        SET v_value = JSON_EXTRACT(p_headers, CONCAT('$."', v_name, '"'));
        IF NOT COALESCE(JSON_TYPE(v_value) = 'STRING', FALSE) THEN
            CALL waybill_refuse('the headers must be a JSON object of strings, such as {"tenant": "7"}.');
        END IF;
        SET v_value = JSON_UNQUOTE(v_value);
        SET v_bytes = v_bytes + LENGTH(v_name) + LENGTH(v_value), v_next = v_next + 1;
        IF v_bytes > 16384 THEN
            CALL waybill_refuse('the headers take more than 16384 bytes. Move the data into the payload.');
        ELSEIF INSTR(CAST(v_value AS BINARY), X'00') > 0 THEN
            CALL waybill_refuse('a header contains a NUL character. Remove or encode it.');
        END IF;
    END WHILE;
END //
