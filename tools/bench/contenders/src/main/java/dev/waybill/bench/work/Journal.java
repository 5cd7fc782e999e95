package dev.waybill.bench.work;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;

/** The listener's effect: a journal row and, in a contended run, a transfer between two of a few balances. */
public final class Journal {

    public static final int BALANCES = 20;

    private static final String INSERT = "INSERT INTO journal (listener, id, amount) ";

    private final boolean contended;
    private final LongAdder calls = new LongAdder();
    private volatile long delayMillis;

    public Journal(boolean contended) {
        this.contended = contended;
    }

    public static int payer(long id) {
        return (int) (id % BALANCES);
    }

    public static int payee(long id) {
        return (int) ((id + 1 + id / BALANCES % (BALANCES - 1)) % BALANCES);
    }

    /** It counts what is later rolled back too, so it only says when to start asking the database. */
    public long calls() {
        return calls.sum();
    }

    /** For a listener that writes its row by other means. */
    public void countCall() {
        calls.increment();
    }

    /** From now on, each {@link #post} first waits this long, as a listener does for another service. */
    public void delay(long millis) {
        delayMillis = millis;
    }

    public void post(Connection connection, int listener, Payment payment) throws SQLException {
        awaitDelay();
        try (PreparedStatement insert = connection.prepareStatement(INSERT + "VALUES (?, ?, ?)")) {
            insert.setInt(1, listener);
            insert.setLong(2, payment.id());
            insert.setBigDecimal(3, payment.amount());
            insert.execute();
        }
        if (contended) {
            transfer(connection, payment.id());
        }
        calls.increment();
    }

    /** For a peer that gives its listener no transaction. One statement needs none, which saves a round trip. */
    public void postAlone(DataSource pool, Payment payment) {
        Business posting = connection -> post(connection, 0, payment);
        try {
            if (contended) {
                posting.commit(pool);
                return;
            }
            try (Connection connection = pool.getConnection()) {
                posting.run(connection);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** With one statement. */
    public void postAll(Connection connection, int listener, List<Payment> payments) throws SQLException {
        boolean hasArrays = connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
        String rows = hasArrays
                ? "SELECT " + listener + ", unnest(?), ?"
                : "VALUES " + String.join(", ", Collections.nCopies(payments.size(), "(" + listener + ", ?, ?)"));
        try (PreparedStatement insert = connection.prepareStatement(INSERT + rows)) {
            if (hasArrays) {
                insert.setObject(1, payments.stream().mapToLong(Payment::id).toArray());
                insert.setBigDecimal(2, Payment.AMOUNT);
            } else {
                int parameter = 0;
                for (Payment payment : payments) {
                    insert.setLong(++parameter, payment.id());
                    insert.setBigDecimal(++parameter, payment.amount());
                }
            }
            insert.execute();
        }
        calls.add(payments.size());
    }

    private void awaitDelay() {
        long millis = delayMillis;
        try {
            if (millis > 0) {
                Thread.sleep(millis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The lower account first, as an application would, so that two single transfers cannot deadlock. */
    private static void transfer(Connection connection, long id) throws SQLException {
        int payer = payer(id);
        int payee = payee(id);
        try (PreparedStatement update =
                connection.prepareStatement("UPDATE balance SET amount = amount + ? WHERE account = ?")) {
            for (int account : new int[] {Math.min(payer, payee), Math.max(payer, payee)}) {
                update.setLong(1, account == payer ? -id : id);
                update.setInt(2, account);
                update.execute();
            }
        }
    }
}
