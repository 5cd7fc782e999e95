CREATE TABLE payment (
    id       text PRIMARY KEY,
    merchant text NOT NULL,
    cents    bigint NOT NULL CHECK (cents > 0),
    settled  boolean NOT NULL DEFAULT false
);

-- What the application knows about an endpoint. Waybill keeps its URL, secret and deliveries.
CREATE TABLE webhook (
    endpoint text PRIMARY KEY,
    merchant text NOT NULL,
    name     text NOT NULL,
    UNIQUE (merchant, name)
);

CREATE TABLE notice (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    merchant text NOT NULL,
    message  text NOT NULL
);
