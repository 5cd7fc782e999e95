CREATE TABLE account (
    name    varchar(255) PRIMARY KEY,
    balance numeric(19, 2) NOT NULL CHECK (balance >= 0)
);

INSERT INTO account VALUES ('ada', 1000), ('bob', 0);
