package dev.waybill.internal.memory;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Finds or begins the transaction to publish in. It can follow only those whose end it is told of. */
public final class MemoryPublisher {

    private final MemoryLog log;
    private final PublishPipeline pipeline;
    private final Observers observers;
    private final DataSource dataSource;
    private final @Nullable TransactionManager manager;

    /** Where there is no manager to know it. */
    @SuppressWarnings("ThreadLocalUsage") // Each node has its own transactions.
    private final ThreadLocal<MemoryTransaction> own = new ThreadLocal<>();

    public MemoryPublisher(
            MemoryLog log,
            PublishPipeline pipeline,
            Observers observers,
            DataSource dataSource,
            @Nullable TransactionManager manager) {
        this.log = log;
        this.pipeline = pipeline;
        this.observers = observers;
        this.dataSource = dataSource;
        this.manager = manager;
    }

    public <R, X extends Exception> R inTransaction(Transaction.Query<R, X> work) throws X {
        if (manager != null) {
            return manager.inNew(managed -> work.run(join(managed)));
        }
        MemoryTransaction outer = own.get();
        try (OwnConnection connection = new OwnConnection()) {
            MemoryTransaction tx = new MemoryTransaction(log, pipeline, observers, connection::get);
            own.set(tx);
            try {
                R result = work.run(tx);
                tx.beforeCommit();
                connection.commit();
                tx.committed();
                return result;
            } finally {
                tx.afterEnd(false);
                own.set(outer);
            }
        }
    }

    /** Without a manager it makes a transaction if there is none, since a unit test calls a bean without its proxy. */
    public <R> R inCurrent(String verb, Function<Transaction, R> work) {
        if (manager != null) {
            return work.apply(join(Publisher.writable(manager, verb)));
        }
        MemoryTransaction tx = own.get();
        return tx == null ? inTransaction(work::apply) : work.apply(tx);
    }

    /** The transaction that is open on a connection. */
    public Transaction on(Connection connection, String verb) {
        try {
            MemoryTransaction watched = WatchedConnection.transactionOf(required("connection", connection));
            if (watched != null && watched.writesTo(log)) {
                return watched;
            }
            ManagedTransaction managed = manager == null ? null : manager.current();
            if (manager != null
                    && managed != null
                    && pooled(managed.connection()).equals(pooled(connection))) {
                return join(Publisher.writable(manager, verb));
            }
        } catch (SQLException e) {
            throw new WaybillException("Could not " + verb + ": " + e.getMessage(), e);
        }
        throw new IllegalStateException("Cannot " + verb + " on this connection: an in-memory Waybill would not learn"
                + " whether it commits. Use inTransaction or Spring's transactions, or test on a real database.");
    }

    boolean isInTransaction() {
        ManagedTransaction managed = manager == null ? null : manager.current();
        return managed == null ? own.get() != null : !managed.hasEnded();
    }

    /** The log with what this thread's transaction has published. */
    MemoryLog view() {
        ManagedTransaction managed = manager == null ? null : manager.current();
        Object current = managed == null ? own.get() : managed.participant();
        return current instanceof MemoryTransaction tx && tx.writesTo(log) && !tx.hasEnded() ? tx.view() : log;
    }

    private MemoryTransaction join(ManagedTransaction managed) {
        if (managed.participant() == null) {
            managed.enlist(new MemoryTransaction(log, pipeline, observers, managed::connection));
        }
        if (managed.participant() instanceof MemoryTransaction tx && tx.writesTo(log)) {
            return tx;
        }
        throw new IllegalStateException("Another Waybill node has joined this transaction.");
    }

    /** Frameworks wrap a connection, and leave its metadata alone. */
    private static Connection pooled(Connection connection) throws SQLException {
        return connection.getMetaData().getConnection();
    }

    /** Borrowed when the work first uses it. */
    private final class OwnConnection implements AutoCloseable {

        private @Nullable Connection borrowed;
        private boolean autoCommit;

        Connection get() {
            try {
                if (borrowed == null) {
                    borrowed = dataSource.getConnection();
                    autoCommit = borrowed.getAutoCommit();
                    borrowed.setAutoCommit(false);
                }
                return borrowed;
            } catch (SQLException e) {
                throw new WaybillException("Could not begin a transaction: " + e.getMessage(), e);
            }
        }

        void commit() {
            try {
                if (borrowed != null) {
                    borrowed.commit();
                }
            } catch (SQLException e) {
                throw new WaybillException("The transaction did not commit: " + e.getMessage(), e);
            }
        }

        @Override
        public void close() {
            try (Connection connection = borrowed) {
                if (connection != null) {
                    connection.rollback();
                    connection.setAutoCommit(autoCommit);
                }
            } catch (SQLException e) {
                throw new WaybillException("Could not give the connection back: " + e.getMessage(), e);
            }
        }
    }
}
