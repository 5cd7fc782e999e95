package dev.waybill.contract;

import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;

/** The databases that must pass the contract, with the little SQL that its tests cannot share. */
public enum Engine {
    POSTGRESQL {
        @Override
        DatabaseServer server() {
            return PostgresServer.shared();
        }

        @Override
        String effectTable() {
            return """
                    CREATE TABLE effect (
                        n bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, listener text NOT NULL, event_id text NOT NULL,
                        event_key text, version bigint NOT NULL, attempt integer NOT NULL)""";
        }

        @Override
        String transactionId(Connection connection) throws SQLException {
            return Jdbc.rows(connection, "SELECT pg_current_xact_id()").get(0);
        }

        @Override
        int clientPort(Connection connection) throws SQLException {
            return Integer.parseInt(
                    Jdbc.rows(connection, "SELECT inet_client_port()").get(0));
        }

        @Override
        String publishCall() {
            return "SELECT waybill_publish(?, ?, ?)";
        }

        @Override
        String longPublishCall() {
            return "SELECT waybill_publish(?, ?, ?, ?, ?)";
        }

        @Override
        String countLockWaits() {
            return "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        }

        @Override
        String sleepForAnHour() {
            return "SELECT pg_sleep(3600)";
        }

        @Override
        String endOwnSession() {
            return "SELECT pg_terminate_backend(pg_backend_pid())";
        }

        @Override
        String setTimeZone() {
            return "SET TIME ZONE 'Asia/Kathmandu'";
        }

        @Override
        String askForSurvey() {
            return "SELECT waybill_notify('survey')";
        }
    };

    abstract DatabaseServer server();

    abstract String effectTable();

    abstract String transactionId(Connection connection) throws SQLException;

    abstract int clientPort(Connection connection) throws SQLException;

    abstract String publishCall();

    abstract String longPublishCall();

    abstract String countLockWaits();

    abstract String sleepForAnHour();

    abstract String endOwnSession();

    abstract String setTimeZone();

    abstract String askForSurvey();
}
