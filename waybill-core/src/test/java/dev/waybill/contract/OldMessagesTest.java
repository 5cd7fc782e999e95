package dev.waybill.contract;

import static dev.waybill.Intake.Outcome.DUPLICATE;
import static dev.waybill.Intake.Outcome.SET_ASIDE;
import static dev.waybill.Intake.Outcome.STORED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Messages that are older than the claim window of seven days. */
class OldMessagesTest extends Contract {

    private final Instant now = Instant.now();
    private Waybill waybill;
    private Intake intake;
    private Operations operations;

    @Override
    protected boolean startsUnmigrated() {
        return true;
    }

    @Test
    void aBacklogIsStoredInAnyOrderAndOnlyWhatMayBeARepeatWaitsForAPerson() {
        open();
        IncomingMessage keyless = Messages.of("keyless", "time", daysAgo(30));
        assertThat(intake.accept(List.of(aged("a1", "a", 1, 30), aged("b1", "b", 1, 10), keyless, keyless)))
                .containsExactly(STORED, STORED, STORED, DUPLICATE);
        pruneClaimsMadeDaysAgo(9);

        assertThat(intake.accept(List.of(
                        aged("a4", "a", 4, 20),
                        aged("a3", "a", 3, 25),
                        aged("a2", "a", 2, 30),
                        aged("c1", "c", 1, 40),
                        aged("b1 after a restore", "b", 1, 9),
                        Messages.of("later", "time", daysAgo(20)),
                        Messages.of("earlier", "time", daysAgo(29)))))
                .containsOnly(STORED);
        assertThat(intake.accept(List.of(aged("a1", "a", 1, 30), keyless, keyless)))
                .containsOnly(SET_ASIDE);

        List<SetAside> kept = operations.setAside(0, 10);
        assertThat(kept).allMatch(each -> each.reason().contains("older than the claim window"));
        assertThat(operations.takeIn(kept.get(1).id())).hasValue(STORED);
        assertThat(operations.takeIn(kept.get(2).id())).hasValue(DUPLICATE);
    }

    @Test
    void aRepeatIsNotTakenForNewWhenItIsReadByOtherFieldsOrItsKeysRecordIsMerged() {
        open();
        intake.accept(List.of(aged("a1", "a", 1, 30), aged("b1", "b", 1, 20)));
        pruneClaimsMadeDaysAgo(9);

        assertThat(waybill.intake("mapped").accept(aged("a1", "a", 1, 30))).isEqualTo(SET_ASIDE);

        db.execute("UPDATE waybill_pruned_claims SET pruned_at = pruned_at - INTERVAL '91' DAY");
        operations.prune();
        assertThat(db.number("SELECT count(*) FROM waybill_pruned_claims")).isEqualTo(1);
        assertThat(intake.accept(List.of(aged("b1", "b", 1, 20), aged("a2", "a", 2, 19))))
                .containsExactly(SET_ASIDE, STORED);
    }

    @Test
    void aRecordThatWasSentTwiceIsNotTakenForNewByItsLaterTimestamp() {
        open();
        Instant sent = now.minus(Duration.ofDays(30)).truncatedTo(ChronoUnit.MILLIS);
        IncomingMessage first = Messages.of("r", IncomingMessage.BROKER_TIME, "" + sent);
        IncomingMessage again = Messages.of("r", IncomingMessage.BROKER_TIME, "" + sent.plusSeconds(30));
        assertThat(intake.accept(List.of(first, again))).containsExactly(STORED, DUPLICATE);
        pruneClaimsMadeDaysAgo(9);

        assertThat(intake.accept(List.of(first, again))).containsOnly(SET_ASIDE);
    }

    @Test
    void claimsOfTheReleaseCountAsOfWhenTheyWereMadeWhetherPrunedBeforeOrAfterTheUpgrade() throws SQLException {
        installSchemaOne();
        String now = engine.sql.now();
        db.execute(
                "UPDATE waybill_installation SET pruned_through = 1, pruned_until = " + now + " - INTERVAL '20' DAY");
        db.execute("INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)"
                + " VALUES ('inbox', 'urn:shop', 'claimed', " + now + " - INTERVAL '15' DAY)");
        open();

        assertThat(intake.accept(
                        List.of(aged("pruned", "a", 9, 21), aged("new", "b", 1, 19), aged("claimed", "c", 1, 15))))
                .containsExactly(SET_ASIDE, STORED, DUPLICATE);
        operations.prune();
        assertThat(intake.accept(List.of(aged("claimed", "c", 1, 15), aged("newer", "d", 1, 14))))
                .containsExactly(SET_ASIDE, STORED);
    }

    private void open() {
        waybill = start(
                node().inbox(Inbox.named("in")).inbox(Inbox.named("mapped").key(Inbox.Field.constant("another key"))));
        intake = waybill.intake("in");
        operations = waybill.operations();
    }

    private void pruneClaimsMadeDaysAgo(int days) {
        awaitRest();
        db.execute("UPDATE waybill_log SET sequenced_at = sequenced_at - INTERVAL '" + days + "' DAY");
        db.execute("UPDATE waybill_claim SET claimed_at = claimed_at - INTERVAL '" + days + "' DAY");
        operations.prune();
        assertThat(db.number("SELECT count(*) FROM waybill_claim")).isZero();
    }

    private IncomingMessage aged(String id, String key, long version, int days) {
        return Messages.of(id, "partitionkey", key, "keyversion", "" + version, "time", daysAgo(days));
    }

    private String daysAgo(int days) {
        return now.minus(Duration.ofDays(days)).toString();
    }
}
