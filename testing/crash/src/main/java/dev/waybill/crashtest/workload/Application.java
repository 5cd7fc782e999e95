package dev.waybill.crashtest.workload;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A running service, with or without a framework. */
interface Application extends AutoCloseable {

    interface Outbox {
        List<String> publish(List<NewEvent> events);
    }

    interface Work {
        void run(Connection connection, Outbox outbox) throws SQLException, InterruptedException;
    }

    Waybill waybill();

    /** Runs a business transaction in the way that such an application would. If it returns, that has committed. */
    void inTransaction(Work work) throws Exception;

    @Override
    void close();
}
