-- An inbox's claim keeps what pruning must remember of it. sender_key is a hash of the message's key.
ALTER TABLE waybill_claim ADD COLUMN sender_key BIGINT //

ALTER TABLE waybill_claim ADD COLUMN sender_version BIGINT //

ALTER TABLE waybill_claim ADD COLUMN occurred_at DATETIME(6) //

-- Upper bounds on the messages whose inbox claims are pruned, so that one beyond them is known to be new.
-- The sender_key 0 stands for every key of the source, and the empty source for every source.
CREATE TABLE IF NOT EXISTS waybill_pruned_claims (
    sender_key      BIGINT NOT NULL,
    source          VARBINARY(255) NOT NULL,
    highest_version BIGINT NOT NULL,
    latest_time     DATETIME(6) NOT NULL,
    pruned_at       DATETIME(6) NOT NULL,
    PRIMARY KEY (sender_key, source),
    INDEX by_age (pruned_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- Until now claims were pruned without a record, but only after their events. A message happened before it was claimed,
-- as far as its sender's clock is within five minutes of this one. Nodes that run on during the upgrade may prune today's
-- claims in the same way. The claims are read apart, because an INSERT would lock them.
SELECT MAX(claimed_at) INTO @last_inbox_claim FROM waybill_claim WHERE consumer = 'inbox' //

INSERT INTO waybill_pruned_claims (sender_key, source, highest_version, latest_time, pruned_at)
SELECT 0, '', 9223372036854775807, MAX(t) + INTERVAL 5 MINUTE, UTC_TIMESTAMP(6)
FROM (SELECT pruned_until AS t FROM waybill_installation UNION ALL SELECT CAST(@last_inbox_claim AS DATETIME(6))) times
HAVING MAX(t) IS NOT NULL
ON DUPLICATE KEY UPDATE latest_time = GREATEST(latest_time, VALUES(latest_time)) //

-- For inboxes: the latest time of the key's messages as of timed_version, and the time of the message with which the
-- sender's versions last started again.
ALTER TABLE waybill_accepted_version ADD COLUMN timed_version BIGINT //

ALTER TABLE waybill_accepted_version ADD COLUMN occurred_at DATETIME(6) //

ALTER TABLE waybill_accepted_version ADD COLUMN restarted_at DATETIME(6) //

-- Messages that an inbox dropped as stale, without their bodies.
CREATE TABLE IF NOT EXISTS waybill_stale (
    id          BIGINT AUTO_INCREMENT PRIMARY KEY,
    dropped_at  DATETIME(6) NOT NULL,
    occurred_at DATETIME(6) NOT NULL,
    inbox       VARBINARY(255) NOT NULL,
    source      VARBINARY(255) NOT NULL,
    event_id    VARBINARY(255) NOT NULL,
    type        VARBINARY(255) NOT NULL,
    `key`       VARBINARY(255) NOT NULL,
    reason      VARBINARY(255) NOT NULL,
    INDEX by_id (event_id),
    INDEX by_key (`key`),
    INDEX by_age (dropped_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

-- What could be read of a message. Those of one inbox, source and key with a place above 0 are a queue, in the order of
-- place and id.
ALTER TABLE waybill_set_aside ADD COLUMN cause ENUM ('REFUSED', 'KNOWN_ID', 'WAITING') NOT NULL DEFAULT 'REFUSED' //

ALTER TABLE waybill_set_aside ADD COLUMN place BIGINT NOT NULL DEFAULT 0 //

ALTER TABLE waybill_set_aside ADD COLUMN source VARBINARY(255) NOT NULL DEFAULT '' //

ALTER TABLE waybill_set_aside ADD COLUMN event_id VARBINARY(255) //

ALTER TABLE waybill_set_aside ADD COLUMN type VARBINARY(255) //

ALTER TABLE waybill_set_aside ADD COLUMN event_key VARBINARY(255) //

ALTER TABLE waybill_set_aside ADD COLUMN sender_version BIGINT //

ALTER TABLE waybill_set_aside ADD COLUMN occurred_at DATETIME(6) //

ALTER TABLE waybill_set_aside ADD INDEX by_id (event_id) //

ALTER TABLE waybill_set_aside ADD INDEX by_key (event_key, source, inbox, place, id) //
