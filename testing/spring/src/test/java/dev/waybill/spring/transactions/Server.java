package dev.waybill.spring.transactions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import org.springframework.boot.SpringBootVersion;

/** The databases, and the little SQL that differs between them. */
public enum Server {
    POSTGRESQL("SELECT pg_backend_pid()", "SELECT pg_terminate_backend(%s)", "SELECT pg_sleep(600)"),
    /** Boot 4 gets MySQL and Boot 3 MariaDB, unless the system property {@code waybill.server} names one. */
    MYSQL_FAMILY("SELECT CONNECTION_ID()", "KILL %s", "SELECT BENCHMARK(100000000000, RAND())");

    final String sessionId;
    final String endSession;
    /** The server does not notice its client leave while it runs this. */
    final String endlessQuery;

    Server(String sessionId, String endSession, String endlessQuery) {
        this.sessionId = sessionId;
        this.endSession = endSession;
        this.endlessQuery = endlessQuery;
    }

    public TestDatabase newDatabase() {
        if (this == POSTGRESQL) {
            return PostgresServer.shared().newDatabase();
        }
        String usual = SpringBootVersion.getVersion().startsWith("3.") ? "MARIADB" : "MYSQL";
        return MySqlServer.shared(MySqlServer.Brand.valueOf(System.getProperty("waybill.server", usual)))
                .newDatabase();
    }

    void assume(Server wanted) {
        assumeTrue(this == wanted);
    }
}
