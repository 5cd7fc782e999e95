package dev.waybill.internal.store;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose events an operator looks at. A tenant's include the messages whose senders named it.
 *
 * @param tenant null for everyone's, or empty for those without a tenant
 */
public record TenantFilter(@Nullable String tenant) {

    public static final TenantFilter ALL = new TenantFilter(null);

    private static final int MOST_TENANTS_OF_A_KEY = 10_000;

    public static TenantFilter of(String tenant) {
        return new TenantFilter(TenantMark.of(required("tenant", tenant)).name());
    }

    public boolean isAll() {
        return tenant == null;
    }

    public boolean admits(String storedSource) {
        return tenant == null || TenantMark.in(storedSource).name().equals(tenant);
    }

    /** As {@link #admits}, of a column. */
    Sql admitting(Dialect db, String source) {
        return tenant == null ? Sql.TRUE : db.sql("{tenant " + source + "} = ?", tenant);
    }

    /** Of a table named {@code l}. */
    public Sql admitting(Dialect db) {
        return admitting(db, "l.source");
    }

    /** Of a pending row. */
    Sql admittingPending() {
        return Sql.ifGiven("tenant = ?", tenant);
    }

    /** Whether a column has one of the key's stored forms. No index serves it. */
    Sql hasKey(String column, String key) {
        Sql exact = Sql.of(column + " IN ?", Sql.list(exactForms(key)));
        return tenant == null ? Sql.of("(? OR ?)", exact, anyTenants(column, key)) : exact;
    }

    /** The key's stored forms that a table has, found along its index {@code by_key}. */
    List<String> formsIn(Dialect db, Connection connection, String table, String column, String key)
            throws SQLException {
        List<Sql> probes = new ArrayList<>();
        String from = column + " FROM " + table + " l {index by_key} WHERE ";
        for (String form : exactForms(key)) {
            probes.add(db.sql("(SELECT " + from + column + " {exactly ?} ORDER BY 1 LIMIT 1)", form));
        }
        if (tenant == null) {
            probes.add(db.sql(
                    "(SELECT DISTINCT " + from + "? ORDER BY 1 LIMIT ?)",
                    anyTenants(column, key),
                    MOST_TENANTS_OF_A_KEY + 1));
        }
        List<String> forms =
                db.sql("?", Sql.join(" UNION ALL ", probes, each -> each)).all(connection, row -> Columns.text(row, 1));
        if (forms.size() > MOST_TENANTS_OF_A_KEY) {
            throw new IllegalArgumentException(
                    "More than " + MOST_TENANTS_OF_A_KEY + " tenants have this key. Name one.");
        }
        return forms;
    }

    private List<String> exactForms(String key) {
        TenantMark mark = TenantMark.of(tenant);
        return mark.isNone()
                ? List.of(key)
                : List.of(key + mark.suffix(), key + mark.untrusted().suffix());
    }

    private static Sql anyTenants(String column, String key) {
        return Sql.of(
                "(" + column + " > ? AND " + column + " < ?)",
                key + Names.TENANT_MARK,
                key + (char) (Names.SENDERS_TENANT_MARK + 1));
    }
}
