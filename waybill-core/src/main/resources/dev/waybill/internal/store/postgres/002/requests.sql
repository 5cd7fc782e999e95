-- API requests that came with an Idempotency-Key. A row commits with its request's work.
CREATE TABLE waybill_request (
    -- A digest of the tenant, the caller and the key.
    id          text COLLATE "C" PRIMARY KEY,
    -- The tenant's name as it ends a stored source, or empty.
    mark        text COLLATE "C" NOT NULL,
    fingerprint text COLLATE "C" NOT NULL,
    received_at timestamptz NOT NULL DEFAULT statement_timestamp(),
    -- The key that the response is sealed with, if it is.
    key_id      bigint,
    -- NULL while the work runs.
    response    bytea
);

CREATE INDEX waybill_request_by_age ON waybill_request (received_at);
