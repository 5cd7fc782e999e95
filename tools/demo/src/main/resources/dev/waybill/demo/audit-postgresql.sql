-- Compares what the business did with what the books and the stock show. It reads none of Waybill's tables.
-- One statement, so one snapshot.

-- Each of these rows committed together with one event. number is its place, in commit order, among its subject's.
WITH document AS (
    SELECT 'payment' AS type, id, invoice_id AS subject, number FROM payment
    UNION ALL SELECT 'sale', id, sku, number FROM sale
    UNION ALL SELECT 'project', id, id, 1 FROM project
),
-- One subject's effects all lock one account or stock row before they draw their ids, so those are in commit order too.
effect AS (
    SELECT document_type AS type, document_id AS id, count(*) AS times, min(id) AS first_id
    FROM journal_entry GROUP BY document_type, document_id
    UNION ALL
    SELECT 'sale', sale_id, count(*), min(id) FROM stock_movement WHERE sale_id IS NOT NULL GROUP BY sale_id
),
outcome AS (
    SELECT times, first_id > min(first_id) OVER (PARTITION BY type, subject ORDER BY number DESC) AS overtaken
    FROM document LEFT JOIN effect USING (type, id)
)
SELECT count(*) AS published,
       count(times) AS applied,
       count(*) - count(times) AS lost,
       coalesce(sum(times - 1), 0) AS duplicated,
       count(*) FILTER (WHERE overtaken) AS out_of_order,
       (SELECT coalesce(sum(times), 0) FROM effect e
        WHERE NOT EXISTS (SELECT FROM document d WHERE d.type = e.type AND d.id = e.id)) AS unexplained,
       (SELECT coalesce(sum(debit), 0.00) FROM journal_line) AS debits,
       (SELECT coalesce(sum(credit), 0.00) FROM journal_line) AS credits,
       (SELECT count(*) FROM journal_entry e
        LEFT JOIN (SELECT entry_id, sum(debit - credit) AS total FROM journal_line GROUP BY entry_id) l
            ON l.entry_id = e.id
        WHERE l.total IS DISTINCT FROM 0) AS unbalanced_entries,
       (SELECT count(*) FROM account a
        WHERE balance <> (SELECT coalesce(sum(debit - credit), 0) FROM journal_line WHERE account = a.code))
           AS wrong_balances,
       (SELECT count(*) FROM stock s
        WHERE on_hand <> (SELECT coalesce(sum(quantity), 0) FROM stock_movement WHERE sku = s.sku)) AS wrong_stock
FROM outcome
