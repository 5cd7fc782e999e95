-- Customers' webhook endpoints, what each is owed, and what it has answered. PostgreSQL's script explains the columns.

CREATE TABLE IF NOT EXISTS waybill_endpoint (
    id              BIGINT NOT NULL PRIMARY KEY,
    added_at        DATETIME(6) NOT NULL,
    after_position  BIGINT NOT NULL,
    revision        INT NOT NULL,
    rate_calls      INT NOT NULL,
    rate_millis     BIGINT NOT NULL,
    overlap_until   DATETIME(6),
    key_id          BIGINT,
    subscription    VARBINARY(255) NOT NULL,
    tenant          VARBINARY(100) NOT NULL,
    url             VARBINARY(2048) NOT NULL,
    types           MEDIUMBLOB NOT NULL,
    disabled_reason VARBINARY(2048),
    credentials     MEDIUMBLOB NOT NULL,
    INDEX by_tenant (tenant, id),
    INDEX by_key (key_id)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

CREATE TABLE IF NOT EXISTS waybill_endpoint_queue (
    endpoint_id     BIGINT NOT NULL PRIMARY KEY,
    due_at          DATETIME(6),
    not_before      DATETIME(6),
    next_slot       DATETIME(6),
    holder          BIGINT NOT NULL DEFAULT 0,
    held_until      DATETIME(6),
    failing_since   DATETIME(6),
    failures        INT NOT NULL DEFAULT 0,
    revision        INT NOT NULL DEFAULT 0,
    subscription_id INT NOT NULL,
    failing         INT NOT NULL DEFAULT 0,
    INDEX by_due (subscription_id, failing, due_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

CREATE TABLE IF NOT EXISTS waybill_delivery (
    id               BIGINT AUTO_INCREMENT PRIMARY KEY,
    position         BIGINT NOT NULL,
    endpoint_id      BIGINT NOT NULL,
    order_key        BIGINT NOT NULL,
    created_at       DATETIME(6) NOT NULL,
    queued_at        DATETIME(6) NOT NULL,
    due_at           DATETIME(6),
    earlier_attempts INT NOT NULL DEFAULT 0,
    attempts         INT NOT NULL DEFAULT 0,
    bytes            INT NOT NULL,
    state            ENUM ('pending', 'delivered', 'failed') NOT NULL DEFAULT 'pending',
    INDEX by_event (position),
    INDEX by_endpoint (endpoint_id, position),
    INDEX by_due (endpoint_id, due_at, id),
    INDEX by_key (endpoint_id, state, order_key, position)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //

CREATE TABLE IF NOT EXISTS waybill_delivery_attempt (
    delivery_id BIGINT NOT NULL,
    attempt     INT NOT NULL,
    began_at    DATETIME(6) NOT NULL,
    millis      INT NOT NULL,
    status      INT NOT NULL,
    answer      VARBINARY(512) NOT NULL,
    PRIMARY KEY (delivery_id, attempt)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC //
