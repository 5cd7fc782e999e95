package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jdbi.v3.core.Jdbi;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Publishing in transactions that other libraries manage. */
@Tag("slow")
class FrameworksTest extends PostgresRig {

    private DataSource pool;
    private Waybill waybill;

    interface Work {
        void on(Connection connection) throws SQLException;
    }

    @BeforeEach
    void startNode() {
        pool = db.pool(10);
        waybill = start(node(pool).listener(applying("l")));
        db.execute("CREATE TABLE invoice (id text)");
    }

    @Test
    void jooq() {
        assertAtomic(work ->
                DSL.using(pool, SQLDialect.POSTGRES).transaction(tx -> tx.dsl().connection(work::on)));
    }

    @Test
    void jdbi() {
        assertAtomic(work -> {
            try {
                Jdbi.create(pool).useTransaction(handle -> work.on(handle.getConnection()));
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
        });
    }

    @Test
    void hibernate() {
        Configuration configuration = new Configuration();
        configuration.getProperties().put("jakarta.persistence.nonJtaDataSource", pool);
        SessionFactory sessions = closeLater(configuration.buildSessionFactory());
        assertAtomic(work -> sessions.inTransaction(session -> session.doWork(work::on)));
    }

    @Test
    void aListenerCanUseThemOnItsConnection() {
        publish(
                start(applying("writer", (event, tx) -> {
                    DSL.using(tx.connection(), SQLDialect.POSTGRES).execute("INSERT INTO invoice VALUES ('jooq')");
                    Jdbi.create(tx.connection())
                            .useHandle(handle -> handle.execute("INSERT INTO invoice VALUES ('jdbi')"));
                })),
                event("e"));

        awaitApplied("writer", "e");
        assertThat(db.rows("SELECT id FROM invoice")).containsExactly("jooq", "jdbi");
    }

    private void assertAtomic(Consumer<Work> inTransaction) {
        assertThatIllegalStateException()
                .isThrownBy(() -> inTransaction.accept(connection -> {
                    pay(connection, "rolled-back");
                    throw new IllegalStateException("no");
                }));
        inTransaction.accept(connection -> pay(connection, "committed"));

        awaitApplied("l", "committed");
        assertThat(db.rows("SELECT id FROM invoice")).containsExactly("committed");
    }

    private void pay(Connection connection, String id) throws SQLException {
        Jdbc.execute(connection, "INSERT INTO invoice VALUES (?)", id);
        waybill.publish(connection, event(id, "k"));
    }
}
