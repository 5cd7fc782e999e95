package dev.waybill.crashtest.workload;

/** The machine's monotonic clock, which is the same in every process and which no skew touches. */
public final class SharedClock {

    private SharedClock() {}

    public static long millis() {
        return nanos() / 1_000_000;
    }

    public static long nanos() {
        return System.nanoTime();
    }
}
