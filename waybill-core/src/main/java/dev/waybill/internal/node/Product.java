package dev.waybill.internal.node;

import dev.waybill.Migrations.Database;
import dev.waybill.SetupException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Telling a database by what its driver says. Each of the two MySQL drivers also connects to the other's server. */
final class Product {
    /** MariaDB puts 5.5.5 before its version, for old replicas. */
    private static final Pattern VERSION = Pattern.compile("(?:5\\.5\\.5-)?(\\d{1,4})(?:\\.(\\d{1,3}))?");

    /** These speak MySQL's protocol, and lock in other ways. */
    private static final Pattern LOOKALIKE = Pattern.compile("TiDB|Vitess|OceanBase", Pattern.CASE_INSENSITIVE);

    private static final Pattern EMBEDDED = Pattern.compile("H2|HSQL|Derby|SQLite");
    private static final String IN_TESTS = " A test can use the in-memory Waybill of dev.waybill:waybill-testkit"
            + " instead: set waybill.testkit.in-memory=true for Spring's tests, or use WaybillExtension.inMemory().";

    private Product() {}

    static Database recognise(String name, String version) {
        boolean mariaDb = name.equals("MariaDB") || version.contains("MariaDB");
        if (name.equals("PostgreSQL") && isAtLeast(version, 14, 0)) {
            return Database.POSTGRESQL;
        }
        if (mariaDb
                ? isAtLeast(version, 10, 6)
                : name.equals("MySQL")
                        && isAtLeast(version, 8, 0)
                        && !LOOKALIKE.matcher(version).find()) {
            return Database.MYSQL;
        }
        throw new SetupException("The database is " + (mariaDb ? "MariaDB" : name) + " " + version
                + ". Waybill needs PostgreSQL 14, MySQL 8.0 or MariaDB 10.6, or a later version of one of them."
                + (EMBEDDED.matcher(name).find() ? IN_TESTS : ""));
    }

    private static boolean isAtLeast(String version, int major, int minor) {
        Matcher found = VERSION.matcher(version);
        if (!found.lookingAt()) {
            return false;
        }
        int own = 1000 * Integer.parseInt(found.group(1))
                + (found.group(2) == null ? 0 : Integer.parseInt(found.group(2)));
        return own >= 1000 * major + minor;
    }
}
