package dev.waybill.cdc;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts a node's looks at the database. It is too small to hear other nodes, so they cannot do the feed's work. */
final class CountedPool extends HikariDataSource {

    private final AtomicInteger looks = new AtomicInteger();

    CountedPool(String url) {
        setJdbcUrl(url);
        setMaximumPoolSize(3);
    }

    @Override
    public Connection getConnection() throws SQLException {
        looks.incrementAndGet();
        return super.getConnection();
    }

    int looks() {
        return looks.get();
    }

    void awaitLooks(int more) {
        int before = looks();
        Wait.until(() -> looks() >= before + more);
    }
}
