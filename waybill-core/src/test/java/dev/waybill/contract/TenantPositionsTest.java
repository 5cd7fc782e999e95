package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.StartFrom;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A shared lane gets past busy tenants' backlogs by their bitmaps, and must lose nothing that lies among them. */
@Tag("slow")
class TenantPositionsTest extends TenantContract {

    private static final int BLOCK = 8192;
    private static final LaneRef SHARED = new LaneRef(1, 0, List.of(TYPE), true);

    @Test
    void aLeapParksWhatTheLaneOwesAndTrustsOnlyBitmapsOfThisLog() throws SQLException {
        Subscriber<?> subscription = subscription(Kind.EXTERNAL, event -> {});
        Waybill idle = start(node().listener(subscription).publishOnly());
        idle.inTransaction(tx -> tx.publishAll(twoBacklogsWithOthersAmongThem()));
        // A new subscription's start sequences what is waiting.
        start(node().listener(applying("later").startFrom(StartFrom.now())).publishOnly());
        assertThat(bitmaps()).isEqualTo(2);

        idle.operations().forTenant("even").pause("s");
        assertThat(leap()).as("half of the block is still the lane's").isFalse();

        idle.operations().forTenant("odd").pause("s");
        db.execute("UPDATE waybill_tenant_positions SET sequenced_at = sequenced_at + INTERVAL '1' SECOND");
        assertThat(leap()).as("the bitmaps are of another log").isFalse();

        db.execute("UPDATE waybill_tenant_positions SET sequenced_at = sequenced_at - INTERVAL '1' SECOND");
        assertThat(leap()).isTrue();
        assertThat(db.number("SELECT position FROM waybill_cursor WHERE subscription_id = 1 AND first_bucket = 0"))
                .isEqualTo(BLOCK);
        assertThat(pending())
                .containsExactly(
                        "e1 due 0", "e2 due 0", "e4000 waiting 0", "e4001 waiting 0", "e" + BLOCK + " waiting 0");

        Waybill waybill = start(subscription);
        Wait.untilAsserted(() -> assertThat(given).hasSize(6));
        assertThat(givenOf("small")).isEqualTo(4);
        assertOnceInOrder();

        waybill.operations().prune();
        assertThat(bitmaps()).isEqualTo(2);
        db.execute("UPDATE waybill_installation SET pruned_through = ?", BLOCK);
        waybill.operations().prune();
        assertThat(bitmaps()).isZero();
    }

    private long bitmaps() {
        return db.number("SELECT count(*) FROM waybill_tenant_positions");
    }

    private boolean leap() throws SQLException {
        try (Connection connection = db.begin()) {
            return Stores.open(engine, connection).laneChanges().leap(connection, SHARED);
        }
    }

    /** Each event's id has its position. */
    private static List<NewEvent> twoBacklogsWithOthersAmongThem() {
        return IntStream.rangeClosed(1, BLOCK + 1)
                .mapToObj(position -> switch (position) {
                    case 1, 4000, BLOCK, BLOCK + 1 -> event("e" + position, "k").withTenant("small");
                    case 2, 4001 -> event("e" + position, "k");
                    default -> event("e" + position).withTenant(position % 2 == 0 ? "even" : "odd");
                })
                .toList();
    }
}
