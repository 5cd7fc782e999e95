package dev.waybill.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Prepared databases on one server. It has no templates, and creating tables and procedures takes longer than most tests.
 * So a database is used again, with the rows of an untouched one, unless the server has run DDL that may have changed it.
 */
final class MySqlCopies {

    private final MySqlServer server;
    private final Preparation preparation;
    private final String original;
    private final List<String> tables;
    private final List<String> checksums;
    private final Deque<String> spare = new ConcurrentLinkedDeque<>();

    MySqlCopies(MySqlServer server, Preparation preparation) {
        this.server = server;
        this.preparation = preparation;
        original = prepare();
        tables = server.administer("SHOW TABLES FROM " + original);
        checksums = checksums(original);
    }

    TestDatabase next() {
        String name = Objects.requireNonNullElseGet(spare.poll(), this::prepare);
        restore(name);
        List<String> before = changesSoFar();
        return new TestDatabase(server, name, () -> {
            if (changesSoFar().equals(before)) {
                server.disconnect(name);
                spare.add(name);
            } else {
                server.drop(name);
            }
        });
    }

    private String prepare() {
        String name = server.create();
        try (TestDatabase database = new TestDatabase(server, name, () -> {})) {
            preparation.applyTo(database);
        }
        return name;
    }

    private void restore(String name) {
        List<String> steps = new ArrayList<>(List.of("SET foreign_key_checks = 0"));
        for (String table : server.administer("SHOW TABLES FROM " + name)) {
            if (!tables.contains(table)) {
                steps.add("DROP TABLE " + name + ".`" + table + "`");
            }
        }
        List<String> found = checksums(name);
        for (int i = 0; i < tables.size(); i++) {
            String table = tables.get(i);
            if (!found.get(i).equals(checksums.get(i))) {
                steps.add("DELETE FROM " + name + "." + table);
                if (!checksums.get(i).equals("0")) {
                    steps.add("INSERT INTO " + name + "." + table + " SELECT * FROM " + original + "." + table);
                }
            }
        }
        String counted =
                "SELECT table_name FROM information_schema.tables WHERE auto_increment > 1 AND table_schema = '" + name
                        + "'";
        for (String table :
                server.administer("/*!80000 SET information_schema_stats_expiry = 0 */ /*M! DO 0 */", counted)) {
            if (tables.contains(table)) {
                steps.add("ALTER TABLE " + name + "." + table + " AUTO_INCREMENT = 1");
            }
        }
        server.administer(steps.toArray(String[]::new));
    }

    private List<String> checksums(String name) {
        return server
                .administer("CHECKSUM TABLE "
                        + tables.stream().map(table -> name + "." + table).collect(joining(", ")))
                .stream()
                .map(row -> row.substring(row.lastIndexOf(' ') + 1))
                .toList();
    }

    /** Counts of the DDL that the server has run, but for new tables, and of its starts. */
    private List<String> changesSoFar() {
        List<String> counts = new ArrayList<>(server.administer("""
                SHOW GLOBAL STATUS WHERE variable_name REGEXP '^Com_(alter|create|drop|rename|grant)'
                AND variable_name <> 'Com_create_table'"""));
        counts.add("starts " + server.starts());
        return counts;
    }
}
