package dev.waybill.cdc;

import dev.waybill.spi.ChangeFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One kind of database log. */
interface Source extends ChangeFeed {

    /** A problem that hides the others is thrown. */
    void check(@Nullable String schema, String prefix, Consumer<String> problems, Consumer<String> warnings)
            throws SQLException, IOException;
}
