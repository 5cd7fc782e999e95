package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Journal;
import javax.sql.DataSource;

/**
 * What a contender is given.
 *
 * @param pool its connections are in the run's schema
 * @param threads for a peer's listeners
 */
public record Kit(DataSource pool, String schema, Journal journal, Job job, int threads) {

    /** The file that a library was loaded from, whose name has its version. */
    static String jarOf(Class<?> type) {
        return type.getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath()
                .replaceAll(".*/|\\.jar$", "");
    }
}
