package dev.waybill.testkit;

import dev.waybill.SetupException;
import dev.waybill.internal.testkit.ManualDelivery.UsedTables;
import java.lang.management.ManagementFactory;
import java.util.List;

/** Decides whether the kit may empty tables that something else has used. */
final class Disposable {

    static final String PROPERTY = "waybill.testkit.disposable";
    private static final String VARIABLE = "WAYBILL_TESTKIT_DISPOSABLE";

    private Disposable() {}

    /** The setting names databases, so that it does not also let through the one that is reached by mistake. */
    static void require(UsedTables tables) {
        boolean madeByThisRun =
                tables.age().toMillis() < ManagementFactory.getRuntimeMXBean().getUptime();
        String database = withoutSecrets(tables.url());
        String named = System.getProperty(PROPERTY, "") + " " + System.getenv().getOrDefault(VARIABLE, "");
        if (!madeByThisRun && !List.of(named.split("\\s+", -1)).contains(database)) {
            throw new SetupException("The test kit would delete every event and subscription in " + tables.location()
                    + " at " + database + ", and something other than the kit has used those tables. Nothing was"
                    + " changed. Give the tests a database or a schema of their own. If this one holds nothing of"
                    + " value, set the system property " + PROPERTY + ", or " + VARIABLE + ", to " + database);
        }
    }

    /** MySQL's driver also takes a login before the host, or in brackets after it. */
    static String withoutSecrets(String url) {
        return url.replaceFirst("(?s)\\?.*", "").replaceFirst("//.*@", "//").replaceAll("(?i)password\\d?=[^,)]*", "");
    }
}
