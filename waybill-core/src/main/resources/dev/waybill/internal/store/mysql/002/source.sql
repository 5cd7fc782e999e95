-- Receivers tell events apart by source and id, so no two installations may share a source. One that has been used
-- keeps the source by which it is known.
SELECT pruned_through = 0
   AND NOT EXISTS (SELECT 1 FROM waybill_outbox) AND NOT EXISTS (SELECT 1 FROM waybill_log)
   AND NOT EXISTS (SELECT 1 FROM waybill_scheduled) AND NOT EXISTS (SELECT 1 FROM waybill_subscription)
INTO @unused FROM waybill_installation WHERE id = 1 //

SET @own_part = IF(@unused, CONCAT('/', LEFT(SHA2(CONCAT(UUID(), RAND()), 256), 12)), NULL) //

UPDATE waybill_publisher_settings
SET source = IF(@own_part IS NULL OR LOCATE('/', source, 2) > 0, source, CONCAT(source, CAST(@own_part AS BINARY)))
WHERE id = 1 //
