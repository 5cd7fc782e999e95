package dev.waybill.cdc;

import dev.waybill.spi.ChangeFeed.Tables;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Which of an installation's tables the transaction in the stream has inserted into. Both logs number their tables. */
final class Inserts {

    private enum Kind {
        OUTBOX,
        OTHER
    }

    private final Tables tables;
    private final Set<String> others;
    private final boolean ignoreCase;
    private final Map<Long, Kind> ours = new HashMap<>();
    private boolean intoOutbox;
    private boolean intoOthers;

    Inserts(Tables tables, boolean ignoreCase) {
        this.tables = tables;
        this.others = tables.others();
        this.ignoreCase = ignoreCase;
    }

    /** From now on, this number stands for this table. */
    void table(long number, String schema, String name) {
        ours.remove(number);
        if (ignoreCase ? schema.equalsIgnoreCase(tables.schema()) : schema.equals(tables.schema())) {
            if (name.equals(tables.outbox())) {
                ours.put(number, Kind.OUTBOX);
            } else if (others.contains(name)) {
                ours.put(number, Kind.OTHER);
            }
        }
    }

    void into(long number) {
        Kind kind = ours.get(number);
        intoOutbox |= kind == Kind.OUTBOX;
        intoOthers |= kind == Kind.OTHER;
    }

    void commit(Runnable published, Runnable changed) {
        if (intoOutbox) {
            published.run();
        }
        if (intoOthers) {
            changed.run();
        }
        intoOutbox = false;
        intoOthers = false;
    }

    void forgetNumbers() {
        ours.clear();
    }
}
