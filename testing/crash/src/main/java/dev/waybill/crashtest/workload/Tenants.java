package dev.waybill.crashtest.workload;

import dev.waybill.TenantContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** The services' tenants. In the workload's records each id and account has its tenant in front, as in {@code acme/hot-0}. */
public final class Tenants {

    public static final TenantContext CONTEXT = TenantContext.of(new ThreadLocal<>());

    /** The one that the operator pauses and replays. */
    public static final String MEDDLED_WITH = "acme";

    static final String BURSTY = "initech";

    /** The empty name stands for none. */
    static final List<String> ALL = List.of("", MEDDLED_WITH, "globex", BURSTY);

    private Tenants() {}

    static String current() {
        return Objects.requireNonNullElse(CONTEXT.get(), "");
    }

    /** The tenant that a write is under. If the thread and its connection disagree, it names both, and so is no tenant's. */
    static String of(Connection connection) throws SQLException {
        String borrowedIn = Objects.requireNonNullElse(connection.getClientInfo(WatchedPool.BORROWED_IN), "");
        return borrowedIn.equals(current()) ? borrowedIn : current() + "+" + borrowedIn;
    }

    static String qualify(String tenant, String name) {
        return tenant.isEmpty() ? name : tenant + "/" + name;
    }
}
