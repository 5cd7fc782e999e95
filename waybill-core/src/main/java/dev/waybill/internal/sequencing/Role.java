package dev.waybill.internal.sequencing;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** What the pump does on this kind of node. */
public abstract class Role {

    /** After a pass that found this many events, the next one waits a little, and so takes more for one commit. */
    private static final int BUSY = 3;

    private static final Duration BUSY_REST = Duration.ofMillis(4);

    final Agenda agenda;

    Role(Agenda agenda) {
        this.agenda = agenda;
    }

    abstract void pass(Connection connection) throws SQLException;

    abstract void survey(Connection connection) throws SQLException;

    abstract void publishDue(Connection connection) throws SQLException;

    /** Whether this node may have work that the others think is in hand. */
    abstract boolean delivers();

    final void paceAfter(int events) {
        agenda.rest(Agenda.Task.PASS, events >= BUSY ? BUSY_REST : Duration.ZERO);
    }
}
