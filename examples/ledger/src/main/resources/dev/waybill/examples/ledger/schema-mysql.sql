-- For MySQL and MariaDB. Ids are VARBINARY: under the usual collations 'inv-1' and 'INV-1 ' would both find the row
-- 'INV-1', while Waybill would order their events as three different keys.

-- Sales and projects: written by business transactions.

CREATE TABLE invoice (
    id            VARBINARY(40) PRIMARY KEY,
    total         DECIMAL(19, 2) NOT NULL CHECK (total > 0),
    paid          DECIMAL(19, 2) NOT NULL DEFAULT 0,
    payment_count INT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE payment (
    id           VARBINARY(40) PRIMARY KEY,
    invoice_id   VARBINARY(40) NOT NULL,
    -- 1, 2, 3 within the invoice. It is drawn under the invoice's row lock, so it is commit order.
    number       INT NOT NULL,
    amount       DECIMAL(19, 2) NOT NULL CHECK (amount > 0),
    bank_account VARBINARY(40) NOT NULL,
    UNIQUE (invoice_id, number),
    -- Apart from its column, where MySQL 8 would ignore it.
    FOREIGN KEY (invoice_id) REFERENCES invoice (id)
) ENGINE = InnoDB;

CREATE TABLE product (
    sku        VARBINARY(40) PRIMARY KEY,
    sale_count INT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE sale (
    id       VARBINARY(40) PRIMARY KEY,
    sku      VARBINARY(40) NOT NULL,
    -- 1, 2, 3 within the product, in commit order.
    number   INT NOT NULL,
    quantity INT NOT NULL CHECK (quantity > 0),
    UNIQUE (sku, number),
    FOREIGN KEY (sku) REFERENCES product (sku)
) ENGINE = InnoDB;

CREATE TABLE project (
    id   VARBINARY(40) PRIMARY KEY,
    cost DECIMAL(19, 2) NOT NULL CHECK (cost > 0)
) ENGINE = InnoDB;

-- Password resets. The id alone resets nothing: a token also needs the application's key.

CREATE TABLE password_reset (
    id           VARBINARY(36) PRIMARY KEY,
    email        VARBINARY(254) NOT NULL,
    -- In UTC, whatever the session's zone.
    requested_at DATETIME(6) NOT NULL,
    used         BOOLEAN NOT NULL DEFAULT FALSE,
    INDEX by_email (email)
) ENGINE = InnoDB;

-- The books and the stock: written by listeners. Nothing here is unique per document, on purpose:
-- an event that was applied twice would leave two rows.

CREATE TABLE account (
    code    VARBINARY(40) PRIMARY KEY,
    name    VARCHAR(200) CHARACTER SET utf8mb4 NOT NULL,
    -- Debits minus credits.
    balance DECIMAL(19, 2) NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE journal_entry (
    id            BIGINT AUTO_INCREMENT PRIMARY KEY,
    document_type VARBINARY(40) NOT NULL,
    document_id   VARBINARY(40) NOT NULL,
    INDEX by_document (document_type, document_id)
) ENGINE = InnoDB;

CREATE TABLE journal_line (
    entry_id BIGINT NOT NULL,
    number   INT NOT NULL,
    account  VARBINARY(40) NOT NULL,
    debit    DECIMAL(19, 2) NOT NULL CHECK (debit >= 0),
    credit   DECIMAL(19, 2) NOT NULL CHECK (credit >= 0),
    PRIMARY KEY (entry_id, number),
    FOREIGN KEY (entry_id) REFERENCES journal_entry (id),
    FOREIGN KEY (account) REFERENCES account (code)
) ENGINE = InnoDB;

CREATE TABLE stock (
    sku     VARBINARY(40) PRIMARY KEY,
    on_hand BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB;

CREATE TABLE stock_movement (
    id       BIGINT AUTO_INCREMENT PRIMARY KEY,
    sku      VARBINARY(40) NOT NULL,
    quantity INT NOT NULL,
    -- NULL for the opening stock.
    sale_id  VARBINARY(40),
    FOREIGN KEY (sku) REFERENCES stock (sku)
) ENGINE = InnoDB;

INSERT INTO account (code, name) VALUES
    ('1000', 'Bank'),
    ('2000', 'Accounts payable'),
    ('4000', 'Sales revenue'),
    ('5000', 'Project costs');
