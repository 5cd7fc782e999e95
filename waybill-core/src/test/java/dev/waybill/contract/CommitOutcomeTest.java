package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.Operations;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** What a caller is told of a commit that failed. */
class CommitOutcomeTest extends Contract {

    @Test
    void aConnectionThatIsLostBeforeTheCommitLeavesNoDoubt() throws Exception {
        TcpProxy proxy = proxy();
        Waybill waybill = start(node(through(proxy)).publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(event("e", "k"));
                    proxy.reset();
                    assertThatThrownBy(() -> Jdbc.rows(tx.connection(), "SELECT 1"))
                            .isInstanceOf(SQLException.class);
                }))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContaining("rolled back");
    }

    @Test
    void anOperatorsChangeWhoseCommitGoesUnansweredIsInDoubt() throws Exception {
        TcpProxy proxy = proxy();
        Waybill waybill = start(node().listener(applying("l")).publishOnly());
        Operations operations = Operations.open(through(proxy), null, null);

        Future<Void> cut = proxy.cutNextReply(Pattern.compile("waybill_end\\(TRUE|COMMIT\0"));
        assertThatThrownBy(() -> operations.pause("l")).isInstanceOf(CommitInDoubtException.class);

        assertThat(cut).isDone();
        assertThat(waybill.operations().status().subscriptions().get(0).paused())
                .isTrue();
    }

    @Test
    void aTimeoutOfTheWriteThatGoesWithTheCommitLeavesNoDoubt() throws SQLException {
        Assumptions.assumeTrue(engine == Engine.POSTGRESQL);
        Waybill waybill = start(node().publishOnly());
        try (Connection holder = db.begin()) {
            waybill.publish(holder, event("first", "k"));

            assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                        Jdbc.execute(tx.connection(), "SET LOCAL statement_timeout = '200ms'");
                        tx.publish(event("second", "k"));
                    }))
                    .isExactlyInstanceOf(WaybillException.class)
                    .hasMessageContainingAll("rolled back", "statement timeout");
        }
    }
}
