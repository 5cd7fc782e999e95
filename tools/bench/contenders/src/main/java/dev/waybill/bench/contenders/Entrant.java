package dev.waybill.bench.contenders;

import java.util.Locale;

/** Who is measured: a library, used in one way. */
public enum Entrant {
    FLOOR("floor", false),
    /** Two plain transactions for each event, which no outbox that gives each effect its own can beat. */
    FLOOR_SEPARATE("floor", false),
    WAYBILL_DEFAULT("waybill", true),
    WAYBILL_GROUPED("waybill", true),
    WAYBILL_BATCH("waybill", true),
    WAYBILL_JPA("waybill", true),
    GRUELBOX("gruelbox", false),
    NAMASTACK("namastack", true),
    /** Polling this often costs throughput and keeps the database busy, but it is the quickest that namastack gets. */
    NAMASTACK_1MS("namastack", true),
    MODULITH("modulith", false),
    MODULITH_JPA("modulith", false),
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

    /** The JVM that it runs in: its library's, unless Hibernate would take a share of the others' heap. */
    public String jvm() {
        return usesJpa() ? label() : library;
    }

    /** Whether it promises each key's events in order. */
    public boolean isOrdered() {
        return ordered;
    }

    public boolean isWaybill() {
        return library.equals(WAYBILL_DEFAULT.library);
    }

    public boolean isFloor() {
        return library.equals(FLOOR.library);
    }

    public boolean isPeer() {
        return !isFloor() && !isWaybill();
    }

    /** Whether it needs the class path with the peers and Spring, whose only driver is PostgreSQL's. */
    public boolean needsFrameworks() {
        return isPeer() || usesJpa();
    }

    private boolean usesJpa() {
        return this == WAYBILL_JPA || this == MODULITH_JPA;
    }
}
