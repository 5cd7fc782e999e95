-- Sales and projects: written by business transactions.

CREATE TABLE invoice (
    id            varchar(40) PRIMARY KEY,
    total         numeric(19, 2) NOT NULL CHECK (total > 0),
    paid          numeric(19, 2) NOT NULL DEFAULT 0,
    payment_count integer NOT NULL DEFAULT 0
);

CREATE TABLE payment (
    id           varchar(40) PRIMARY KEY,
    invoice_id   varchar(40) NOT NULL REFERENCES invoice (id),
    -- 1, 2, 3 within the invoice. It is drawn under the invoice's row lock, so it is commit order.
    number       integer NOT NULL,
    amount       numeric(19, 2) NOT NULL CHECK (amount > 0),
    bank_account varchar(40) NOT NULL,
    UNIQUE (invoice_id, number)
);

CREATE TABLE product (
    sku        varchar(40) PRIMARY KEY,
    sale_count integer NOT NULL DEFAULT 0
);

CREATE TABLE sale (
    id       varchar(40) PRIMARY KEY,
    sku      varchar(40) NOT NULL REFERENCES product (sku),
    -- 1, 2, 3 within the product, in commit order.
    number   integer NOT NULL,
    quantity integer NOT NULL CHECK (quantity > 0),
    UNIQUE (sku, number)
);

CREATE TABLE project (
    id   varchar(40) PRIMARY KEY,
    cost numeric(19, 2) NOT NULL CHECK (cost > 0)
);

-- Password resets. The id alone resets nothing: a token also needs the application's key.

CREATE TABLE password_reset (
    id           uuid PRIMARY KEY,
    email        varchar(254) NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    used         boolean NOT NULL DEFAULT false
);

CREATE INDEX password_reset_by_email ON password_reset (email);

-- The books and the stock: written by listeners. Nothing here is unique per document, on purpose:
-- an event that was applied twice would leave two rows.

CREATE TABLE account (
    code    varchar(40) PRIMARY KEY,
    name    varchar(200) NOT NULL,
    -- Debits minus credits.
    balance numeric(19, 2) NOT NULL DEFAULT 0
);

CREATE TABLE journal_entry (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document_type varchar(40) NOT NULL,
    document_id   varchar(40) NOT NULL
);

CREATE INDEX journal_entry_by_document ON journal_entry (document_type, document_id);

CREATE TABLE journal_line (
    entry_id bigint NOT NULL REFERENCES journal_entry (id),
    number   integer NOT NULL,
    account  varchar(40) NOT NULL REFERENCES account (code),
    debit    numeric(19, 2) NOT NULL CHECK (debit >= 0),
    credit   numeric(19, 2) NOT NULL CHECK (credit >= 0),
    PRIMARY KEY (entry_id, number)
);

CREATE TABLE stock (
    sku     varchar(40) PRIMARY KEY,
    on_hand bigint NOT NULL DEFAULT 0
);

CREATE TABLE stock_movement (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    sku      varchar(40) NOT NULL REFERENCES stock (sku),
    quantity integer NOT NULL,
    -- NULL for the opening stock.
    sale_id  varchar(40)
);

INSERT INTO account (code, name) VALUES
    ('1000', 'Bank'),
    ('2000', 'Accounts payable'),
    ('4000', 'Sales revenue'),
    ('5000', 'Project costs');
