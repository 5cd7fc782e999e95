package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.SessionSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Neither a commit nor a rollback undoes SET or USE. Earlier values wait in user variables, which keep their types. */
final class MySqlSettings implements SessionSettings {

    /** Where {@code waybill_limit} keeps the session's own values during a listener's transaction. */
    private static final Map<String, String> LIMITS = Map.of(
            "@@session.wait_timeout", "@own_wait_timeout",
            "@@session.net_write_timeout", "@own_net_write_timeout",
            "@@session.innodb_lock_wait_timeout", "@own_lock_wait_timeout");

    private static final String SAVED = "@waybill_saved_";

    /** The session's database, and the driver's note of it. An option says which of its two terms a driver uses. */
    private record Database(
            @Nullable String name,
            @Nullable String catalog,
            @Nullable String schema) {}

    private final Connection connection;
    private final Server server;
    private final List<String> variables = new ArrayList<>();
    private @Nullable Database database;
    private boolean unknownValue;

    MySqlSettings(Connection connection, Server server) {
        this.connection = connection;
        this.server = server;
    }

    @Override
    public boolean saveFor(String sql) throws SQLException {
        List<String> changed = SetStatements.in(sql);
        if (!changed.isEmpty() && sql.toLowerCase(Locale.ROOT).contains("row_count")) {
            // A statement that saves a value would reset the count that this one is about to read.
            unknownValue = true;
            return true;
        }
        for (String name : changed) {
            switch (name) {
                case SetStatements.DATABASE -> saveSchema();
                case SetStatements.UNKNOWN -> unknownValue = true;
                default -> save(name);
            }
        }
        return !changed.isEmpty();
    }

    @Override
    public void saveSchema() throws SQLException {
        if (database == null) {
            database = query("SELECT CAST(DATABASE() AS BINARY)")
                    .one(
                            connection,
                            row -> new Database(
                                    Columns.optionalText(row, 1), connection.getCatalog(), connection.getSchema()));
        }
    }

    @Override
    public void restoreInTransaction() throws SQLException {
        try {
            restore();
        } catch (SQLException e) {
            // Some variables can be set only between transactions, and get their turn after this one.
            if (Errors.undoesTransaction(e, server)) {
                throw e;
            }
        }
    }

    @Override
    public boolean restoreAfterEnd() throws SQLException {
        restore();
        return !unknownValue;
    }

    private void save(String variable) throws SQLException {
        if (variables.contains(variable)) {
            return;
        }
        String own = LIMITS.get(variable);
        String value = own == null
                ? variable
                : "IF(@own_wait_timeout IS NULL, " + variable + ", CAST(" + own + " AS UNSIGNED))";
        try {
            execute("SET " + SAVED + variables.size() + " = " + value);
            variables.add(variable);
        } catch (SQLException e) {
            if (Errors.undoesTransaction(e, server)) {
                throw e;
            }
            // If there is no such variable, the user's own statement will say so.
            unknownValue = true;
        }
    }

    private void restore() throws SQLException {
        if (database != null) {
            restore(database);
            database = null;
        }
        if (!variables.isEmpty()) {
            StringJoiner set = new StringJoiner(", ", "SET ", "");
            for (int i = variables.size() - 1; i >= 0; i--) {
                set.add(variables.get(i) + " = " + SAVED + i);
            }
            execute(set.toString());
            variables.clear();
        }
    }

    private void restore(Database earlier) throws SQLException {
        String name = earlier.name();
        if (name == null) {
            // No statement leaves a database without entering another.
            unknownValue = true;
            return;
        }
        if (!Objects.equals(earlier.catalog(), connection.getCatalog())) {
            connection.setCatalog(earlier.catalog());
        }
        if (!Objects.equals(earlier.schema(), connection.getSchema())) {
            connection.setSchema(earlier.schema());
        }
        execute("USE `" + name.replace("`", "``") + "`");
    }

    /** The server cannot prepare USE. */
    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
