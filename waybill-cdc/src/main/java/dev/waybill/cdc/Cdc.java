package dev.waybill.cdc;

import dev.waybill.SetupException;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.spi.InternalApi;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change feed for {@link dev.waybill.WaybillBuilder#changeFeed}. It holds nothing open by itself, and several nodes
 * may share one. Each of them keeps one connection, outside its pool.
 */
public final class Cdc implements ChangeFeed {

    private final JdbcUrl url;
    private final Source source;

    Cdc(JdbcUrl url, Pace pace) {
        this.url = url;
        this.source =
                url.driver() == JdbcUrl.Driver.POSTGRESQL ? new WalSource(url, pace) : new BinlogSource(url, pace);
    }

    /**
     * Follows the WAL or the binlog, as the URL says. It must lead straight to the primary that the node's pool uses,
     * and its driver must be on the class path. Nothing connects yet.
     *
     * @param user null to take the URL's
     * @param password null to take the URL's, if it has one
     * @throws IllegalArgumentException if no feed can use such a URL
     */
    public static Cdc of(String url, @Nullable String user, @Nullable String password) {
        return new Cdc(JdbcUrl.parse(Objects.requireNonNull(url, "url"), user, password), Pace.DEFAULT);
    }

    /** Checks for a node that has the default schema and prefix. */
    public Check check() {
        return check(null, "waybill_");
    }

    /**
     * Connects and says what is missing. It changes nothing, and reports a server that cannot be reached as a problem.
     *
     * @param schema null for the connection's default
     */
    public Check check(@Nullable String schema, String prefix) {
        Objects.requireNonNull(prefix, "prefix");
        List<String> problems = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        try {
            source.check(schema, prefix, problems::add, warnings::add);
        } catch (SetupException e) {
            problems.add(String.valueOf(e.getMessage()));
        } catch (SQLException | IOException e) {
            problems.add("Cannot use " + url + ": " + e.getMessage());
        }
        return new Check(problems, warnings);
    }

    @InternalApi
    @Override
    public Follower follower(Tables tables) {
        return source.follower(tables);
    }

    @Override
    public String toString() {
        return "Cdc[" + url + "]";
    }

    /**
     * What a check found, as sentences that name the setting or the grant to change.
     *
     * @param problems what keeps the feed from running
     * @param warnings what does not, but deserves a look
     */
    public record Check(List<String> problems, List<String> warnings) {

        public Check {
            problems = List.copyOf(problems);
            warnings = List.copyOf(warnings);
        }

        public boolean ready() {
            return problems.isEmpty();
        }
    }
}
