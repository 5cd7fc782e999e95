package dev.waybill.crashtest.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the workload wrote down. Times are milliseconds of a clock that all its processes share. Each id and key of a
 * tenant has that tenant and a slash in front. In an effect it is the tenant under which the effect was made.
 *
 * @param published in commit order, for each key
 * @param applied the listeners' writes, in the order in which each listener made them
 * @param calls what the outside receiver was sent, in order of arrival
 * @param balances by consumer, then by account
 * @param remote the listeners that write to another database than the publishers'
 * @param acknowledged the ids of the events whose publishers were told that they had committed
 * @param lostInFailover what had committed on a primary, and was missing on the asynchronous replica that replaced it
 */
public record Records(
        List<Published> published,
        List<Effect> applied,
        List<Effect> calls,
        Map<String, Map<String, Long>> balances,
        Set<String> remote,
        List<String> acknowledged,
        List<Published> lostInFailover) {

    /** A row that was written in the same transaction as the event, and so exists only if that committed. */
    public record Published(String id, String key, long amount, List<String> owedTo, long at) {}

    /** An event's arrival at a consumer. The token is a call's idempotency key, or empty. */
    public record Effect(String consumer, String id, String key, long amount, long at, String token) {}

    /** Reads the databases of all services, of which the first is the publishers', and the two files. */
    public static Records read(List<String> urls, Path receiver, Path acknowledgements, List<Published> lostInFailover)
            throws SQLException, IOException {
        Records records = new Records(
                publishedSince(urls.get(0), Long.MIN_VALUE),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>(),
                new HashSet<>(),
                new ArrayList<>(),
                lostInFailover);
        for (String url : urls) {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                records.readTables(statement, !url.equals(urls.get(0)));
            }
        }
        for (String line : Files.readAllLines(receiver)) {
            String[] field = line.split(" ", -1);
            records.calls.add(new Effect(
                    field[0], field[1], field[2], Long.parseLong(field[3]), Long.parseLong(field[4]), field[5]));
        }
        for (String line : Files.readAllLines(acknowledgements)) {
            if (line.endsWith(".")) {
                records.acknowledged.addAll(
                        List.of(line.substring(0, line.length() - 1).split(" ", -1)));
            }
        }
        return records;
    }

    /** The publishers' rows that a database holds, from a time on. */
    public static List<Published> publishedSince(String url, long at) throws SQLException {
        List<Published> published = new ArrayList<>();
        Map<String, List<String>> lists = new HashMap<>();
        try (Connection connection = DriverManager.getConnection(url);
                Statement sql = connection.createStatement();
                ResultSet row =
                        sql.executeQuery("SELECT id, account, amount, owed_to, at_ms FROM published WHERE at_ms >= "
                                + at + " ORDER BY n")) {
            while (row.next()) {
                List<String> owedTo = lists.computeIfAbsent(row.getString(4), names -> List.of(names.split(",", -1)));
                published.add(
                        new Published(row.getString(1), row.getString(2), row.getLong(3), owedTo, row.getLong(5)));
            }
        }
        return published;
    }

    private void readTables(Statement sql, boolean isRemote) throws SQLException {
        try (ResultSet row = sql.executeQuery("SELECT consumer, id, account, amount, at_ms FROM applied ORDER BY n")) {
            while (row.next()) {
                applied.add(new Effect(
                        row.getString(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5), ""));
                if (isRemote) {
                    remote.add(row.getString(1));
                }
            }
        }
        try (ResultSet row = sql.executeQuery("SELECT consumer, account, amount FROM balance")) {
            while (row.next()) {
                balances.computeIfAbsent(row.getString(1), consumer -> new HashMap<>())
                        .put(row.getString(2), row.getLong(3));
            }
        }
    }
}
