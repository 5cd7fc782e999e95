package dev.waybill.internal.deliver.lane;

/** Forgives one kind of fault so many times in a row. After that it is taken to be the event's own doing. */
final class Excuses {

    private final int allowed;
    private long event;
    private int used;

    Excuses(int allowed) {
        this.allowed = allowed;
    }

    boolean grant(long position) {
        used = position == event ? used + 1 : 1;
        event = position;
        if (used > allowed) {
            used = 0;
        }
        return used > 0;
    }

    /** How many the last event has had. */
    int used() {
        return used;
    }
}
