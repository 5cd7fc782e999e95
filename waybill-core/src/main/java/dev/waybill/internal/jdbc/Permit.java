package dev.waybill.internal.jdbc;

import java.sql.Connection;
import java.util.concurrent.atomic.AtomicBoolean;

/** A place in the node's share of the pool, for a connection that a transaction manager borrows. */
public final class Permit implements AutoCloseable {

    private final Runnable release;
    private final AtomicBoolean released = new AtomicBoolean();

    Permit(Runnable release) {
        this.release = release;
    }

    /** The session ends with {@link Session#handBack}. Destroying it gives up this place at once. */
    public Session adopt(Connection managed) {
        return new Session(managed, this::close);
    }

    @Override
    public void close() {
        if (released.compareAndSet(false, true)) {
            release.run();
        }
    }
}
