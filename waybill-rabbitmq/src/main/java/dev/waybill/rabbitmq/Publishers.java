package dev.waybill.rabbitmq;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A destination's connections. Each batch has one to itself, so giving up on one disturbs no other lane. */
final class Publishers {

    private final Supplier<Publisher> factory;
    private final Deque<Publisher> idle = new ArrayDeque<>();
    private final Set<Publisher> busy = new HashSet<>();
    private final List<Line> blocked = new ArrayList<>();
    private boolean closed;

    Publishers(Supplier<Publisher> factory) {
        this.factory = factory;
    }

    /** It may not be connected yet. Follow with {@link #release} or {@link #discard}. */
    synchronized Publisher take() throws IOException {
        if (closed) {
            throw new IOException("The destination is closed.");
        }
        for (Line line : List.copyOf(blocked)) {
            String alarm = line.alarm();
            if (alarm != null) {
                throw blockedBy(alarm);
            }
            line.cut();
            blocked.remove(line);
        }
        idle.removeIf(publisher -> publisher.line().isOver());
        Publisher publisher = idle.isEmpty() ? factory.get() : idle.pop();
        busy.add(publisher);
        return publisher;
    }

    synchronized void release(Publisher publisher) {
        if (busy.remove(publisher)) {
            idle.push(publisher);
        }
    }

    /**
     * Gives up a connection, and the idle ones, which have probably gone the same way. One that the broker has blocked is
     * kept to hear when the alarm ends: until then, more attempts would only pile up as duplicates in its buffers.
     */
    synchronized void discard(Publisher publisher) {
        if (busy.remove(publisher) && publisher.line().alarm() != null) {
            blocked.add(publisher.line());
        } else {
            publisher.line().cut();
        }
        idle.forEach(each -> each.line().cut());
        idle.clear();
    }

    void close() {
        List<Publisher> resting;
        synchronized (this) {
            closed = true;
            busy.forEach(publisher -> publisher.line().cut());
            blocked.forEach(Line::cut);
            resting = List.copyOf(idle);
            busy.clear();
            blocked.clear();
            idle.clear();
        }
        resting.forEach(publisher -> publisher.line().close());
    }

    static IOException blockedBy(String alarm) {
        return new IOException("The broker blocks publishers: " + alarm + ".");
    }
}
