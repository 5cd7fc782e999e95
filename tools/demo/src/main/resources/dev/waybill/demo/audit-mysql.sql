-- Compares what the business did with what the books and the stock show. It reads none of Waybill's tables.
-- One statement, so one snapshot.

-- Each of these rows committed together with one event. number is its place, in commit order, among its subject's.
WITH document AS (
    SELECT _binary 'payment' AS type, id, invoice_id AS subject, number FROM payment
    UNION ALL SELECT _binary 'sale', id, sku, number FROM sale
    UNION ALL SELECT _binary 'project', id, id, 1 FROM project
),
-- One subject's effects all lock one account or stock row before they draw their ids, so those are in commit order too.
effect AS (
    SELECT document_type AS type, document_id AS id, COUNT(*) AS times, MIN(id) AS first_id
    FROM journal_entry GROUP BY document_type, document_id
    UNION ALL
    SELECT _binary 'sale', sale_id, COUNT(*), MIN(id) FROM stock_movement WHERE sale_id IS NOT NULL GROUP BY sale_id
),
applied AS (
    SELECT d.type, d.subject, d.number, e.times, e.first_id FROM document d JOIN effect e ON e.type = d.type AND e.id = d.id
),
-- MariaDB takes quadratic time over a running minimum, so that is left to subjects with two neighbours out of order.
disordered AS (
    SELECT DISTINCT type, subject FROM (
        SELECT type, subject, first_id, LEAD(first_id) OVER (PARTITION BY type, subject ORDER BY number) AS next_id
        FROM applied
    ) neighbours WHERE first_id > next_id
),
suspect AS (
    SELECT a.first_id, MIN(a.first_id) OVER (PARTITION BY a.type, a.subject ORDER BY a.number DESC) AS earliest_id
    FROM disordered d JOIN applied a ON a.type = d.type AND a.subject = d.subject
)
SELECT published,
       documents_applied AS applied,
       published - documents_applied AS lost,
       explained - documents_applied AS duplicated,
       (SELECT COUNT(*) FROM suspect WHERE first_id > earliest_id) AS out_of_order,
       (SELECT COALESCE(SUM(times), 0) FROM effect) - explained AS unexplained,
       (SELECT COALESCE(SUM(debit), 0.00) FROM journal_line) AS debits,
       (SELECT COALESCE(SUM(credit), 0.00) FROM journal_line) AS credits,
       (SELECT COUNT(*) FROM journal_entry e
        WHERE NOT ((SELECT SUM(debit - credit) FROM journal_line WHERE entry_id = e.id) <=> 0)) AS unbalanced_entries,
       (SELECT COUNT(*) FROM account a
        WHERE balance <> (SELECT COALESCE(SUM(debit - credit), 0) FROM journal_line WHERE account = a.code))
           AS wrong_balances,
       (SELECT COUNT(*) FROM stock s
        WHERE on_hand <> (SELECT COALESCE(SUM(quantity), 0) FROM stock_movement WHERE sku = s.sku)) AS wrong_stock
FROM (SELECT COUNT(*) AS published FROM document) documents,
     (SELECT COUNT(*) AS documents_applied, COALESCE(SUM(times), 0) AS explained FROM applied) effects
