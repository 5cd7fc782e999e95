-- Schedules of recurring events. The transaction that publishes an occurrence also moves next_at past it.
CREATE TABLE waybill_recurring (
    name         text COLLATE "C" PRIMARY KEY,
    cron         text NOT NULL,
    zone         text NOT NULL,
    type         text NOT NULL,
    catch_up     text NOT NULL,
    -- The first occurrence that is neither published nor skipped, and the zone's offset then, in seconds.
    next_at      timestamptz NOT NULL,
    next_offset  integer NOT NULL,
    last_at      timestamptz,
    paused       boolean NOT NULL DEFAULT false,
    -- An operator has given up the occurrences until then.
    skip_until   timestamptz,
    -- An operator has asked for one more, which is not published yet.
    requested_at timestamptz,
    -- When a node last said that it serves the schedule.
    seen_at      timestamptz NOT NULL
);
