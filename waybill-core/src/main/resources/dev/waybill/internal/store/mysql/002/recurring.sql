-- Schedules of recurring events. The transaction that publishes an occurrence also moves next_at past it.
CREATE TABLE IF NOT EXISTS waybill_recurring (
    name         VARBINARY(255) PRIMARY KEY,
    cron         VARBINARY(255) NOT NULL,
    zone         VARBINARY(255) NOT NULL,
    type         VARBINARY(255) NOT NULL,
    catch_up     VARBINARY(32) NOT NULL,
    -- The first occurrence that is neither published nor skipped, and the zone's offset then, in seconds.
    next_at      DATETIME(6) NOT NULL,
    next_offset  INT NOT NULL,
    last_at      DATETIME(6),
    paused       BOOLEAN NOT NULL DEFAULT FALSE,
    -- An operator has given up the occurrences until then.
    skip_until   DATETIME(6),
    -- An operator has asked for one more, which is not published yet.
    requested_at DATETIME(6),
    -- When a node last said that it serves the schedule.
    seen_at      DATETIME(6) NOT NULL
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //
