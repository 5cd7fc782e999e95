package dev.waybill.contract;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;

/** The little SQL that the contract's tests cannot share. */
public enum Dialect {
    POSTGRES,
    MYSQL;

    String effectTable() {
        return either("""
                CREATE TABLE effect (
                    n bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, listener text NOT NULL, event_id text NOT NULL,
                    event_key text, version bigint NOT NULL, attempt integer NOT NULL)""", """
                CREATE TABLE effect (
                    n bigint AUTO_INCREMENT PRIMARY KEY, listener varbinary(255) NOT NULL, event_id varbinary(255) NOT NULL,
                    event_key varbinary(255), version bigint NOT NULL, attempt integer NOT NULL)""");
    }

    /** What tells apart the transactions of a listener that has one lane. */
    String transactionId(Connection connection) throws SQLException {
        return Jdbc.rows(connection, either("SELECT pg_current_xact_id()", "SELECT stamp FROM waybill_cursor"))
                .get(0);
    }

    public int clientPort(Connection connection) throws SQLException {
        String query = either(
                "SELECT inet_client_port()",
                "SELECT SUBSTRING_INDEX(host, ':', -1) FROM information_schema.processlist WHERE id = CONNECTION_ID()");
        return Integer.parseInt(Jdbc.rows(connection, query).get(0));
    }

    public String publishCall() {
        return either("SELECT waybill_publish(?, ?, ?)", "CALL waybill_publish(?, ?, ?)");
    }

    public String longPublishCall() {
        return either("SELECT waybill_publish(?, ?, ?, ?, ?)", "CALL waybill_publish_full(?, ?, ?, ?, ?, NULL)");
    }

    /** It takes the tenant, the type, the key and the id. */
    String tenantsPublishCall() {
        return either(
                "SELECT waybill_publish(tenant => ?, type => ?, key => ?, payload => '{}'::jsonb, id => ?)",
                "CALL waybill_publish_for_tenant(?, ?, ?, '{}', ?, NULL, NULL)");
    }

    long lockWaits(TestDatabase db) {
        return this == POSTGRES
                ? db.number(
                        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
                : db.rows("SHOW ENGINE INNODB STATUS")
                        .get(0)
                        .lines()
                        .filter(line -> line.startsWith("------- TRX HAS BEEN WAITING"))
                        .count();
    }

    /** What tells that request from those before it. On PostgreSQL there are none. */
    String listenersCommit() {
        return either("", "waybill_settle");
    }

    String sleepForAnHour() {
        return either("SELECT pg_sleep(3600)", "SELECT SLEEP(3600)");
    }

    String countSleepers() {
        return either(
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'",
                "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'");
    }

    String endOwnSession() {
        return either("SELECT pg_terminate_backend(pg_backend_pid())", "KILL CONNECTION_ID()");
    }

    String setTimeZone() {
        return either("SET TIME ZONE 'Asia/Kathmandu'", "SET time_zone = '+05:45'");
    }

    /** As Waybill stores it. */
    String now() {
        return either("now()", "UTC_TIMESTAMP(6)");
    }

    /** Where nodes cannot be asked, their next poll is soon. */
    void askForSurvey(TestDatabase db) {
        if (this == POSTGRES) {
            db.execute("SELECT waybill_notify('survey')");
        }
    }

    private String either(String postgres, String mysql) {
        return this == POSTGRES ? postgres : mysql;
    }
}
