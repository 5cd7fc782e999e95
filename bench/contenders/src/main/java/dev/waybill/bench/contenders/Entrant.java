package dev.waybill.bench.contenders;

import java.util.Locale;

/** Who is measured: a library, used in one way. Those of one library share its JVM. */
public enum Entrant {
    FLOOR("floor", false),
    WAYBILL_DEFAULT("waybill", true),
    WAYBILL_GROUPED("waybill", true),
    WAYBILL_BATCH("waybill", true),
    GRUELBOX("gruelbox", false),
    NAMASTACK("namastack", true),
    /** Polling this often costs throughput and keeps the database busy, but it is the quickest that namastack gets. */
    NAMASTACK_1MS("namastack", true),
    MODULITH("modulith", false),
    DB_SCHEDULER("db-scheduler", false);

    private final String library;
    private final boolean ordered;

    Entrant(String library, boolean ordered) {
        this.library = library;
        this.ordered = ordered;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String library() {
        return library;
    }

    /** Whether it promises each key's events in order. */
    public boolean isOrdered() {
        return ordered;
    }

    public boolean isWaybill() {
        return library.equals(WAYBILL_DEFAULT.library);
    }

    public boolean isPeer() {
        return this != FLOOR && !isWaybill();
    }
}
