package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The tables here were installed long before this run, unless a test says otherwise. */
class GuardTest extends OnEachDatabase {

    private static final String PREFIX = "guarded_";

    @BeforeEach
    void installLongAgo() {
        Migrations.defaults().withPrefix(PREFIX).apply(engine.shared().pool());
        installedAt("'2020-01-01'");
        database().execute("UPDATE guarded_installation SET for_tests = FALSE");
    }

    @AfterEach
    void leaveEmpty() {
        System.clearProperty(Disposable.PROPERTY);
        installedAt("'2999-01-01'");
        WaybillTestKit.start(guarded()).close();
    }

    @Test
    void tablesInRealUseAreLeftAsTheyAreUnlessTheirDatabaseIsNamed() {
        realNode(node -> node.inTransaction(tx -> tx.publish(new Noted("real"))));
        System.setProperty(Disposable.PROPERTY, "true");

        String refusal = refusal(guarded().logRetention(Duration.ZERO));

        assertThat(refusal).contains(PREFIX, database().name(), "Nothing was changed");
        assertThat(database().number("SELECT COUNT(*) FROM guarded_outbox")).isEqualTo(1);
        assertThat(Operations.open(engine.shared().pool(), null, PREFIX)
                        .status()
                        .logRetention())
                .isEqualTo(Duration.ofDays(7));

        System.setProperty(Disposable.PROPERTY, "jdbc:other " + refusal.substring(refusal.lastIndexOf(' ') + 1));
        start(guarded());
        kit.assertNothingPublished();
    }

    @Test
    void whatAKilledTestLeftIsTheKitsUntilARealNodeStarts() {
        WaybillTestKit.start(guarded()).close();
        leaveARow();
        WaybillTestKit.start(guarded()).close();
        assertThat(database().number("SELECT COUNT(*) FROM guarded_key")).isZero();

        leaveARow();
        realNode(node -> {});

        assertThat(refusal(guarded())).contains(PREFIX);
    }

    @Test
    void tablesThatThisRunInstalledAreEmptiedWhoeverHasUsedThem() {
        try (Waybill node = builder().prefix("young_").publishOnly().start()) {
            node.inTransaction(tx -> tx.publish(new Noted("from another test")));
        }

        start(builder().prefix("young_"));

        kit.assertNothingPublished();
    }

    @Test
    void theRefusalNamesNoLogin() {
        assertThat(Disposable.withoutSecrets("jdbc:mysql://ann:s3@cret@db:3306/shop?password=s3cret"))
                .isEqualTo("jdbc:mysql://db:3306/shop");
        assertThat(Disposable.withoutSecrets("jdbc:mysql://(host=db,password=s3cret)/shop"))
                .doesNotContain("s3cret");
    }

    private WaybillBuilder guarded() {
        return builder().prefix(PREFIX);
    }

    private void realNode(Consumer<Waybill> work) {
        try (Waybill node = guarded().publishOnly().start()) {
            work.accept(node);
        }
    }

    private void leaveARow() {
        database().execute("INSERT INTO guarded_key VALUES ('k', 1)");
    }

    private void installedAt(String time) {
        database().execute("UPDATE guarded_migration SET applied_at = " + time);
    }

    private static String refusal(WaybillBuilder builder) {
        return assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> WaybillTestKit.start(builder))
                .actual()
                .getMessage();
    }
}
