package dev.waybill.examples.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import javax.sql.DataSource;

/** The wiring: {@link Sales} and {@link Projects} publish, and the books and the stock follow. */
public final class Ledger {

    /** A listener's name is its identity in the database, and what an operator asks about. */
    public static final String JOURNAL_LISTENER = "journal";

    public static final String STOCK_LISTENER = "stock";

    private Ledger() {}

    /** A node with both listeners, ready for more settings and {@code start()}. */
    public static WaybillBuilder builder(DataSource dataSource) {
        return Waybill.builder(dataSource)
                .listener(Listener.named(JOURNAL_LISTENER)
                        .on(
                                InvoicePaid.class,
                                (event, tx) -> Journal.post(tx.connection(), Postings.of(event.payload())))
                        .on(
                                ProjectRecorded.class,
                                (event, tx) -> Journal.post(tx.connection(), Postings.of(event.payload()))))
                .listener(
                        STOCK_LISTENER,
                        ProductSold.class,
                        (event, tx) -> Stock.lower(tx.connection(), event.payload()));
    }

    /** Runs this database's schema file, in auto-commit. Waybill creates its own tables when it starts. */
    public static void createTables(Connection connection) throws SQLException, IOException {
        boolean mySql = Sql.isMySql(connection);
        if (mySql && !connection.getAutoCommit()) {
            throw new IllegalStateException(
                    "Creating a table would commit this transaction. Use a connection in auto-commit.");
        }
        String file = mySql ? "schema-mysql.sql" : "schema-postgresql.sql";
        try (InputStream schema = Objects.requireNonNull(Ledger.class.getResourceAsStream(file));
                Statement statement = connection.createStatement()) {
            // One at a time, which is all that MySQL's drivers allow by default.
            for (String sql : new String(schema.readAllBytes(), UTF_8).split(";\\R", -1)) {
                if (!sql.isBlank()) {
                    statement.execute(sql);
                }
            }
        }
    }
}
