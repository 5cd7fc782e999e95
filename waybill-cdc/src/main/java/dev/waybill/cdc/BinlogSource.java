package dev.waybill.cdc;

import dev.waybill.SetupException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The binlog of MySQL or MariaDB. The application's JDBC driver reads the settings, and another client the stream. */
final class BinlogSource implements Source {

    private static final String MILLIS = String.valueOf(Pace.PATIENCE.toMillis());

    private final JdbcUrl url;
    private final Pace pace;
    private final BinlogTls tls;

    BinlogSource(JdbcUrl url, Pace pace) {
        this.url = url;
        this.pace = pace;
        this.tls = new BinlogTls(url);
    }

    @Override
    public Follower follower(Tables tables) {
        Plug plug = new Plug();
        return new Follower() {
            @Override
            public void follow(Signals signals) throws SQLException, IOException {
                BinlogSettings settings = settings();
                List<String> problems = settings.problems(tables.schema());
                if (!problems.isEmpty()) {
                    throw new SetupException(String.join(" ", problems));
                }
                BinlogDecoder decoder = new BinlogDecoder(tables, settings.ignoresCase(), signals);
                new BinlogStream(url, tls, pace, settings, plug).read(signals::live, decoder::read);
            }

            @Override
            public void close() {
                plug.pull();
            }
        };
    }

    @Override
    public void check(@Nullable String schema, String prefix, Consumer<String> problems, Consumer<String> warnings)
            throws SQLException, IOException {
        BinlogSettings settings = settings();
        List<String> found = settings.problems(schema == null ? url.database() : schema);
        found.forEach(problems);
        if (found.isEmpty()) {
            new BinlogStream(url, tls, pace, settings, new Plug()).probe();
        }
    }

    /** Not under the plug: MariaDB's driver aborts by connecting again, which would hold up whoever closes the node. */
    private BinlogSettings settings() throws SQLException {
        try (Connection connection = url.connect(Map.of("connectTimeout", MILLIS, "socketTimeout", MILLIS))) {
            return BinlogSettings.read(connection);
        }
    }
}
