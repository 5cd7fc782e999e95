package dev.waybill.internal.store.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** How statements and their values go to one kind of database. */
public interface Driver {

    /** It must take null, text, bytes, numbers, booleans and an {@link java.time.Instant}. */
    void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException;

    /** What to send for a statement. */
    default String sent(String text) {
        return text;
    }

    /** A statement that names none of Waybill's tables. */
    default Query plain(String text, @Nullable Object... values) {
        Sql sql = Sql.of(text, values);
        return new Query(this, sql.text, sql.values);
    }
}
