package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.jdbc.Driver;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Text goes as bytes and times as text, so that neither depends on how the connection was set up. */
final class MySqlDriver implements Driver {

    /** Lifts MariaDB's safe-update mode for the statement that follows, so that the application's own SQL keeps it. */
    static final String NO_SAFE_UPDATES = "/*M! SET STATEMENT sql_safe_updates = 0 FOR */ ";

    private static final Driver INSTANCE = new MySqlDriver();

    private static final DateTimeFormatter DATETIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** ASCII that the server must take as text. */
    record Ascii(String text) {}

    private MySqlDriver() {}

    /** A statement that names none of Waybill's tables, or only in its parts. */
    static Query query(String text, @Nullable Object... values) {
        return INSTANCE.plain(text, values);
    }

    /** Safe-update mode refuses changes that join a list, or are meant for a whole table. Each server reads one comment. */
    @Override
    public String sent(String text) {
        int verb = "UPDATE ".length();
        return text.startsWith("UPDATE ") || text.startsWith("DELETE ")
                ? NO_SAFE_UPDATES + text.substring(0, verb) + "/*+ SET_VAR(sql_safe_updates = 0) */ "
                        + text.substring(verb)
                : text;
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof String string) {
            statement.setBytes(index, string.getBytes(UTF_8));
        } else if (value instanceof Ascii ascii) {
            statement.setString(index, ascii.text());
        } else if (value instanceof Instant time) {
            statement.setString(index, DATETIME.format(time));
        } else if (value instanceof Duration duration) {
            statement.setLong(index, TimeUnit.MICROSECONDS.convert(duration));
        } else {
            statement.setObject(index, value);
        }
    }
}
