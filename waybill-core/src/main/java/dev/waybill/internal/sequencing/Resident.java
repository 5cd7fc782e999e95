package dev.waybill.internal.sequencing;

import java.sql.Connection;
import java.sql.SQLException;

/** Other work for the one connection that a node keeps. It is given only a connection that has a session to itself. */
public interface Resident {

    Stay moveIn(Connection connection) throws SQLException;

    /** The time on one connection. Closing it leaves the connection fit for the pool, or throws. */
    interface Stay extends AutoCloseable {

        /** Called many times a second. */
        void tick() throws SQLException;

        @Override
        void close() throws SQLException;
    }
}
