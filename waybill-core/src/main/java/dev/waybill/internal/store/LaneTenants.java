package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * Whose events a lane has, as it is stored.
 *
 * @param only the tenant whose own lane it is, or empty for a shared one
 * @param without the tenants that have their own lanes for a shared one's buckets, with a line break on both sides of each
 */
public record LaneTenants(String only, String without) {

    public static final LaneTenants ALL = new LaneTenants("", "");

    public static LaneTenants read(ResultSet row, int column) throws SQLException {
        return new LaneTenants(Columns.text(row, column), Columns.text(row, column + 1));
    }

    /** The tenant is empty for an event that has none. */
    public boolean include(String tenant) {
        return only.isEmpty() ? !without.contains("\n" + tenant + "\n") : only.equals(tenant);
    }

    /** As {@link #include}, of an expression. */
    public Sql including(Sql tenant) {
        if (!only.isEmpty()) {
            return Sql.of("? = ?", tenant, only);
        }
        return without.isEmpty()
                ? Sql.TRUE
                : Sql.of("? NOT IN ?", tenant, Sql.list(without.lines().skip(1).toList()));
    }

    LaneTenants less(String tenant) {
        return new LaneTenants(only, (without.isEmpty() ? "\n" : without) + tenant + "\n");
    }

    LaneTenants plus(String tenant) {
        String rest = without.replace("\n" + tenant + "\n", "\n");
        return new LaneTenants(only, rest.equals("\n") ? "" : rest);
    }
}
