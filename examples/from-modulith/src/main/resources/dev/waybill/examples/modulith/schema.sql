-- No key stops a repeat here, so that one would show.
CREATE TABLE purchase_order (id int NOT NULL, amount numeric NOT NULL);
CREATE TABLE ledger (order_id int NOT NULL, amount numeric NOT NULL);
CREATE TABLE loyalty (order_id int NOT NULL, points int NOT NULL);
