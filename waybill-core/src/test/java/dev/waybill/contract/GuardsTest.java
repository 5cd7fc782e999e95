package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Guards;
import dev.waybill.Waybill;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest extends Contract {

    private Waybill waybill;
    private Guards guards;

    @BeforeEach
    void startNode() {
        waybill = start(node().publishOnly());
        guards = waybill.guards();
    }

    @Test
    void aClaimIsOncePerConsumerSourceAndId() {
        assertThat(claim("billing", "shop", "1")).isTrue();
        assertThat(claim("billing", "shop", "1")).isFalse();
        assertThat(claim("stock", "shop", "1")).isTrue();
        assertThat(claim("billing", "till", "1")).isTrue();
        assertThat(claim("billing", "shop", "1 ")).isTrue();
        assertThat(claim("Billing", "shop", "1")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLoserOfARaceDoesTheWorkOnlyIfTheWinnerRollsBack(boolean winnerCommits) throws Exception {
        try (Connection winner = db.begin()) {
            assertThat(guards.claim(winner, "billing", "shop", "1")).isTrue();
            Future<Boolean> loser = inBackground(() -> claim("billing", "shop", "1"));
            awaitLockWait();
            if (winnerCommits) {
                winner.commit();
            } else {
                winner.rollback();
            }
            assertThat(loser.get()).isEqualTo(!winnerCommits);
        }
    }

    @Test
    void aGuardDoesNotShareClaimsWithListenersOrPublishers() {
        publish(
                start(applying("l", (event, tx) -> {
                    assertThat(guards.claim(tx.connection(), "l", event.source(), event.id()))
                            .isTrue();
                    assertThat(guards.claim(tx.connection(), "publish", event.source(), event.id()))
                            .isTrue();
                })),
                event("e"));
        awaitApplied("l", "e");
    }

    @Test
    void onlyANewerVersionIsAccepted() {
        assertThat(LongStream.of(3, 3, 2, 7, 4, 8).filter(version -> accept("cache", "k", version)))
                .containsExactly(3L, 7L, 8L);
        assertThat(accept("cache", "other", Long.MIN_VALUE)).isTrue();
        assertThat(accept("search", "k", 1)).isTrue();
    }

    @Test
    void aVersionThatIsRolledBackCanBeAcceptedAgain() throws SQLException {
        try (Connection connection = db.begin()) {
            assertThat(guards.acceptIfNewer(connection, "cache", "k", 5)).isTrue();
            connection.rollback();
        }
        assertThat(accept("cache", "k", 5)).isTrue();
    }

    @Test
    void bothRefuseAutoCommitAndLongIds() throws SQLException {
        try (Connection connection = DriverManager.getConnection(db.url())) {
            assertThatIllegalStateException().isThrownBy(() -> guards.claim(connection, "c", "s", "1"));
            assertThatIllegalStateException().isThrownBy(() -> guards.acceptIfNewer(connection, "c", "k", 1));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> claim("c", "s", "x".repeat(256)));
        assertThat(claim("c", "s", "1")).isTrue();
    }

    private boolean claim(String consumer, String source, String id) {
        return waybill.fromTransaction(tx -> guards.claim(tx.connection(), consumer, source, id));
    }

    private boolean accept(String consumer, String key, long version) {
        return waybill.fromTransaction(tx -> guards.acceptIfNewer(tx.connection(), consumer, key, version));
    }
}
