-- Lanes for single tenants. Such a lane adds a multiple of 1,024, which stands for its tenant, to its first_bucket.

-- Whose own lane it is, or empty for a shared one.
ALTER TABLE waybill_cursor ADD COLUMN tenant VARBINARY(100) NOT NULL DEFAULT '' //

-- The tenants that a shared lane leaves to their own, with a line break on both sides of each.
ALTER TABLE waybill_cursor ADD COLUMN without_tenants VARBINARY(7000) NOT NULL DEFAULT '' //
ALTER TABLE waybill_cursor ADD COLUMN paused BOOLEAN NOT NULL DEFAULT FALSE //

ALTER TABLE waybill_pending ADD COLUMN tenant VARBINARY(100) NOT NULL DEFAULT '' //

-- For a block of the log and a tenant that has a good part of it, which positions are that tenant's.
CREATE TABLE IF NOT EXISTS waybill_tenant_positions (
    last_position BIGINT NOT NULL,
    -- What ends the tenant's sources.
    mark          VARBINARY(255) NOT NULL,
    -- That of the block's last event.
    sequenced_at  DATETIME(6),
    bitmap        VARBINARY(1024) NOT NULL,
    PRIMARY KEY (last_position, mark)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //
