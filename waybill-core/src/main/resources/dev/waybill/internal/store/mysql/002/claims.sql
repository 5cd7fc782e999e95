-- For the claims of publishers and inboxes: tells a repeat from another event under the same id. It is the first 16 bytes
-- of the SHA-256 of the type's UTF-8 bytes, a line feed and the key's. A claim without one matches every event.
ALTER TABLE waybill_claim ADD COLUMN fingerprint VARBINARY(16) //
