package dev.waybill.bench.database;

import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;

/** How far away a database is. */
public final class RoundTrip {

    private RoundTrip() {}

    /** The median time of this many queries that do no work. */
    public static double millis(DriverLogin login, int queries) throws SQLException {
        long[] nanos = new long[queries];
        try (Connection connection = DriverManager.getConnection(login.url(), login.user(), login.password());
                PreparedStatement query = connection.prepareStatement("SELECT 1")) {
            for (int done = 0; done < queries; done++) {
                long began = System.nanoTime();
                query.execute();
                nanos[done] = System.nanoTime() - began;
            }
        }
        Arrays.sort(nanos);
        return nanos[queries / 2] / 1e6;
    }
}
