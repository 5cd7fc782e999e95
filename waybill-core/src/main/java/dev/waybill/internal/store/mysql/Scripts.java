package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.Inventory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The migrations' statements. DDL commits, so each can be run again: a killed migration is resumed from its start. */
record Scripts(MySqlDialect db) {
    /** Migration n is at index n - 1. A released one never changes. */
    private static final List<Migration> MIGRATIONS = List.of(
            new Migration(
                    1,
                    List.of(
                            "tables",
                            "transactions",
                            "append",
                            "checks",
                            "publish",
                            "sequence",
                            "survey",
                            "read",
                            "deliver")),
            new Migration(
                    1,
                    List.of(
                            "claims",
                            "source",
                            "append",
                            "publish",
                            "replay",
                            "webhooks",
                            "unfinished",
                            "inboxes",
                            "requests",
                            "tenants",
                            "sequence",
                            "read",
                            "deliver",
                            "lanes",
                            "poll",
                            "leases",
                            "endpoints",
                            "subjects",
                            "recurring",
                            "consistency")));

    private static final Pattern PROCEDURE = Pattern.compile("CREATE PROCEDURE (waybill_\\w+)");

    private static final Pattern ADDITION = Pattern.compile("ALTER TABLE waybill_(\\w+) ADD (COLUMN|INDEX) (\\w+)");

    private static final Pattern ALTERATION = Pattern.compile("^ALTER TABLE ", Pattern.MULTILINE);

    /** A procedure keeps the SQL mode in which it was created, and these are written for this one. */
    static final String BEFORE = """
            SET @own_sql_mode = @@session.sql_mode, @own_metadata_wait = @@session.lock_wait_timeout,
                @own_row_wait = @@session.innodb_lock_wait_timeout,
                SESSION sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION'""";

    static final String AFTER = """
            SET SESSION sql_mode = @own_sql_mode, lock_wait_timeout = CAST(@own_metadata_wait AS UNSIGNED),
                innodb_lock_wait_timeout = CAST(@own_row_wait AS UNSIGNED)""";

    /** For upgrades, during which publishers queue behind a statement that waits. MySQL allows no shorter wait. */
    private static final String SHORT_WAITS = "SET SESSION lock_wait_timeout = 1, innodb_lock_wait_timeout = 1";

    private static final String EXECUTE_ALTERATION = "EXECUTE alteration";

    /** Every start asks for one, which takes a search of all the scripts. */
    private static final Map<Integer, Inventory> INVENTORIES = new ConcurrentHashMap<>();

    private record Migration(int oldestCode, List<String> files) {}

    /** For the command-line clients and for Flyway. */
    static String printed(String title, List<String> statements) {
        List<String> all = new ArrayList<>(List.of(BEFORE));
        all.addAll(statements);
        all.add(AFTER);
        return "-- " + title + " for MySQL and MariaDB. If it stops halfway, run it again.\n\n" + "DELIMITER //\n\n"
                + String.join("\n//\n\n", all) + "\n//\n\nDELIMITER ;\n";
    }

    /** A client does not try a statement again, as {@link LockRetry} does. A procedure does so for the ALTERs. */
    String printed(int number) {
        List<String> statements = new ArrayList<>();
        boolean alters = texts(number).anyMatch(ALTERATION.asPredicate());
        if (alters) {
            add(statements, resource("retry.sql").get(0));
        }
        for (String sql : statements(number)) {
            statements.add(sql.equals(EXECUTE_ALTERATION) ? db.render("CALL waybill_execute_alteration()") : sql);
        }
        if (alters) {
            statements.add(db.render("DROP PROCEDURE waybill_execute_alteration"));
        }
        return printed("Waybill migration " + number, statements);
    }

    /** The last one records the migration. */
    List<String> statements(int number) {
        List<String> statements = new ArrayList<>();
        if (number > 1) {
            statements.add(SHORT_WAITS);
        }
        texts(number).forEach(text -> add(statements, text));
        add(
                statements,
                "INSERT INTO waybill_migration VALUES (" + number + ", "
                        + MIGRATIONS.get(number - 1).oldestCode()
                        + ", UTC_TIMESTAMP(6))\nON DUPLICATE KEY UPDATE version = version");
        return statements;
    }

    /** Creates these procedures as the newest migration leaves them. */
    List<String> procedures(Set<String> names) {
        if (names.isEmpty()) {
            return List.of();
        }
        Map<String, String> newest = new TreeMap<>();
        textsUpTo(MIGRATIONS.size()).forEach(text -> {
            Matcher procedure = PROCEDURE.matcher(text);
            if (procedure.find()) {
                newest.put(db.renderBody(procedure.group(1)), text);
            }
        });
        newest.keySet().retainAll(names);
        newest.keySet().retainAll(inventory(MIGRATIONS.size()).routines());
        List<String> statements = new ArrayList<>();
        newest.values().forEach(text -> add(statements, text));
        return statements;
    }

    Inventory inventory(int number) {
        return INVENTORIES
                .computeIfAbsent(number, last -> Inventory.of(textsUpTo(last).collect(joining("\n"))))
                .withPrefix(db.prefix());
    }

    private static Stream<String> textsUpTo(int number) {
        return IntStream.rangeClosed(1, number).boxed().flatMap(Scripts::texts);
    }

    private static Stream<String> texts(int number) {
        return MIGRATIONS.get(number - 1).files().stream()
                .flatMap(file -> resource(String.format(Locale.ROOT, "%03d/%s.sql", number, file)).stream());
    }

    private void add(List<String> statements, String text) {
        Matcher procedure = PROCEDURE.matcher(text);
        Matcher alteration = ALTERATION.matcher(text);
        if (procedure.find()) {
            // Only MariaDB can replace a procedure without a moment in which its callers find none.
            String name = db.render(procedure.group(1));
            statements.add("/*!80000 DROP PROCEDURE IF EXISTS " + name + " */ /*M! DO 0 */");
            statements.add(db.render(text.substring(0, procedure.start()))
                    + "CREATE /*M! OR REPLACE */ PROCEDURE " + name
                    + db.renderBody(text.substring(procedure.end())));
        } else if (alteration.find()) {
            String change = literal(db.render(text.substring(alteration.start())));
            Matcher addition = ADDITION.matcher(text);
            if (addition.find()) {
                // MySQL has no ADD COLUMN IF NOT EXISTS.
                change = "IF(" + exists(addition) + ",\n'DO 0', " + change + ")";
            }
            statements.add(text.substring(0, alteration.start()) + "SET @change = " + change);
            statements.addAll(
                    List.of("PREPARE alteration FROM @change", EXECUTE_ALTERATION, "DEALLOCATE PREPARE alteration"));
        } else {
            statements.add(db.render(text));
        }
    }

    private String exists(Matcher addition) {
        String database = db.database();
        boolean column = addition.group(2).equals("COLUMN");
        return "EXISTS (SELECT 1 FROM information_schema.%s WHERE table_schema = %s AND table_name = %s AND %s = %s)"
                .formatted(
                        column ? "columns" : "statistics",
                        database == null ? "DATABASE()" : literal(database),
                        literal(db.prefix() + addition.group(1)),
                        column ? "column_name" : "index_name",
                        literal(addition.group(3)));
    }

    private static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static List<String> resource(String name) {
        try (InputStream in = Objects.requireNonNull(Scripts.class.getResourceAsStream(name), name)) {
            return Pattern.compile(" //\\R")
                    .splitAsStream(new String(in.readAllBytes(), UTF_8))
                    .map(String::strip)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
