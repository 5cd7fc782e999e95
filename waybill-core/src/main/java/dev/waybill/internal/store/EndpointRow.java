package dev.waybill.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint as it is stored.
 *
 * @param tenant empty for none
 * @param inOverlap whether the secret before the last rotation still signs
 */
public record EndpointRow(
        long id,
        String subscription,
        String tenant,
        String url,
        List<String> types,
        int rateCalls,
        Duration ratePeriod,
        @Nullable String disabledReason,
        int revision,
        boolean inOverlap,
        String credentials) {

    /** What {@link #read} reads, of a table named {@code e}. */
    static final String COLUMNS = """
            e.id, e.subscription, e.tenant, e.url, e.types, e.rate_calls, e.rate_millis, e.disabled_reason, e.revision,
            e.overlap_until > {now}, e.credentials""";

    private static final String PREFIX = "ep_";
    private static final Pattern NAME = Pattern.compile(PREFIX + "[0-7][0-9a-f]{15}");

    /** Random, so that it tells a customer nothing, and is not used again after a failover. */
    public static long drawId() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    /** The id as users see it. */
    public static String nameOf(long id) {
        return PREFIX + HexFormat.of().toHexDigits(id);
    }

    /** Negative if the name is malformed. */
    public static long idOf(String name) {
        return NAME.matcher(name).matches() ? HexFormat.fromHexDigitsToLong(name.substring(PREFIX.length())) : -1;
    }

    static EndpointRow read(ResultSet row, int column) throws SQLException {
        return new EndpointRow(
                row.getLong(column),
                Columns.text(row, column + 1),
                Columns.text(row, column + 2),
                Columns.text(row, column + 3),
                List.of(Columns.text(row, column + 4).split("\n", -1)),
                row.getInt(column + 5),
                Duration.ofMillis(row.getLong(column + 6)),
                Columns.optionalText(row, column + 7),
                row.getInt(column + 8),
                row.getBoolean(column + 9),
                Columns.text(row, column + 10));
    }

    public String name() {
        return nameOf(id);
    }

    @Override
    public String toString() {
        return name();
    }
}
