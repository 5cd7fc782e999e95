package dev.waybill.bench.measure;

/** What the figures that several measures share are in. */
public final class Unit {

    public static final String RATE = "events/s";
    public static final String P50 = "p50 ms";
    public static final String P99 = "p99 ms";
    public static final String P99_ALLOWED = "p99 ms, allowed";
    public static final String ROUND_TRIPS = "round trips/event";
    public static final String WAL = "WAL bytes/event";
    public static final String QUIET_WAL = "WAL bytes/s";
    public static final String ROUND_TRIP_TIME = "ms/round trip";
    public static final String FIRST_TENTH = "p50 ms, first tenth";
    public static final String LAST_TENTH = "p50 ms, last tenth";
    public static final String SECONDS = "seconds";
    public static final String HEAP = "MB of live heap";

    private Unit() {}
}
