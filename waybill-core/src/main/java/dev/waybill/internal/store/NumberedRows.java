package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Locks and changes rows by the number that their primary key begins with, if they meet a condition. */
record NumberedRows(Dialect db, String table, String column, Sql condition) {

    static NumberedRows byId(Dialect db, String table) {
        return new NumberedRows(db, table, "id", Sql.TRUE);
    }

    /** The rows that one subscription has in the table. */
    static NumberedRows byPosition(Dialect db, String table, int subscription) {
        return new NumberedRows(db, table, "position", Sql.of("subscription_id = ?", subscription));
    }

    NumberedRows where(Sql more) {
        return new NumberedRows(db, table, column, Sql.of("? AND ?", condition, more));
    }

    /** Locks them in the order of their numbers, and returns those. */
    List<Long> lock(Connection connection, List<Long> numbers) throws SQLException {
        return lock(connection, numbers, "");
    }

    /** Leaves out those that another transaction has. */
    List<Long> tryLock(Connection connection, List<Long> numbers) throws SQLException {
        return lock(connection, numbers, " SKIP LOCKED");
    }

    int update(Connection connection, List<Long> numbers, Sql assignments) throws SQLException {
        int changed = 0;
        for (Dialect.Lookup rows : lookUp(numbers)) {
            changed += db.sql("UPDATE ? SET ? WHERE ? AND ?", rows.table(), assignments, rows.condition(), condition)
                    .execute(connection);
        }
        return changed;
    }

    int delete(Connection connection, List<Long> numbers) throws SQLException {
        int removed = 0;
        for (Dialect.Lookup rows : lookUp(numbers)) {
            removed += db.sql("? WHERE ? AND ?", rows.delete(), rows.condition(), condition)
                    .execute(connection);
        }
        return removed;
    }

    private List<Long> lock(Connection connection, List<Long> numbers, String waiting) throws SQLException {
        List<Long> locked = new ArrayList<>();
        for (Dialect.Lookup rows : lookUp(numbers)) {
            locked.addAll(db.sql(
                            "SELECT " + column + " FROM ? WHERE ? AND ? ORDER BY 1 {lock}" + waiting,
                            rows.table(),
                            rows.condition(),
                            condition)
                    .numbers(connection));
        }
        return locked;
    }

    private List<Dialect.Lookup> lookUp(List<Long> numbers) {
        return Portions.of(numbers.stream().sorted().toList()).stream()
                .map(portion -> db.lookUp(table, column, portion))
                .toList();
    }
}
