package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.EventName;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An erasure waits for the caches, so the erasures of a test run side by side. */
@Tag("slow")
class SubjectErasureTest extends People {

    @EventType("reminder.due")
    record ReminderWithoutSubject(
            String customer, @Sensitive String name) {}

    @Test
    void whatIsStillOwedKeepsTheKeyUnlessForcedAndWhatCommitsLateIsErased() throws Exception {
        Waybill node = startWithKeys(builder -> builder.listener(reader()));
        publish(node, reminder("ann-done", "ann"));
        publish(node, reminder("cy-done", "cy"));
        awaitIdle(node, 2);
        node.operations().pause("reader");
        publish(node, reminder("ann-owed", "ann"));
        publish(node, reminder("bob-owed", "bob"));
        PersonalData data = PersonalData.open(pool);
        assertThat(data.preview(subject("ann"), Undelivered.LEAVE).keysDestroyed())
                .isFalse();
        assertThat(data.preview(subject("cy"), Undelivered.LEAVE).keysDestroyed())
                .isTrue();
        assertThat(liveKeys()).isEqualTo(3);

        publish(node, reminder("dee-owed", "dee"));
        // Cy's key is destroyed only after a slow transaction's commit, and that of Dee's is lost, as in a failover.
        db.execute("""
                CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    IF NEW.id = '%s' THEN PERFORM pg_advisory_xact_lock(7); END IF;
                    RETURN CASE WHEN NEW.id = '%s' THEN OLD ELSE NEW END;
                END $$;
                CREATE TRIGGER meddle BEFORE UPDATE ON waybill_subject_key
                FOR EACH ROW WHEN (NEW.wrapped IS NULL) EXECUTE FUNCTION meddle()""".formatted(keyOf("cy"), keyOf("dee")));

        CompletableFuture<Erasure> gentle = inBackground(() -> erase(subject("ann")));
        CompletableFuture<Erasure> forced = inBackground(() -> data.erase(subject("bob"), Undelivered.ERASE, "Asked."));
        CompletableFuture<Erasure> undone = inBackground(() -> data.erase(subject("dee"), Undelivered.ERASE, "Asked."));
        CompletableFuture<Erasure> overtaken;
        try (Connection slow = db.begin();
                Statement statement = slow.createStatement()) {
            statement.execute("SELECT pg_advisory_xact_lock(7)");
            node.publish(slow, reminder("cy-late", "cy"));
            overtaken = inBackground(() -> erase(subject("cy")));
            Wait.until(() -> db.number("SELECT count(*) FROM pg_locks WHERE objid = 7 AND NOT granted") > 0);
            slow.commit();
        }

        assertThatThrownBy(undone::get).hasMessageContaining("Erase again");

        assertThat(gentle.get().erased()).extracting(EventName::id).containsExactly("ann-done");
        assertThat(gentle.get().undelivered()).extracting(EventName::id).containsExactly("ann-owed");
        assertThat(gentle.get().keysDestroyed()).isFalse();
        assertThat(forced.get().keysDestroyed()).isTrue();
        assertThat(overtaken.get().erased()).extracting(EventName::id).containsExactly("cy-done", "cy-late");
        assertThat(overtaken.get().undelivered()).extracting(EventName::id).containsExactly("cy-late");
        received.clear();
        node.operations().resume("reader");
        awaitReceived(reminded("ann", NAME), reminded("bob", null), reminded("cy", null), reminded("dee", null));
    }

    @Test
    void olderValuesAreErasedHereAndNamedAndTenantsAreKeptApart() throws Exception {
        Waybill old = start(builder ->
                builder.schemas(Schemas.builder().keyring(keyring).build()).publishOnly());
        publish(
                old,
                NewEvent.of(new ReminderWithoutSubject("ann", NAME))
                        .withId("older")
                        .withTenant("acme"));
        publish(
                old,
                NewEvent.of(new ReminderWithoutSubject("bob", NAME))
                        .withId("bob's")
                        .withTenant("acme"));
        publish(
                old,
                NewEvent.of(new ReminderWithoutSubject("ann", NAME))
                        .withId("namesake")
                        .withTenant("beta"));
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        publish(node, reminder("newer", "ann").withTenant("acme"));
        publish(node, reminder("newer", "ann").withTenant("beta"));
        PersonalData data = PersonalData.open(pool);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> erase(subject("ann")))
                .withMessageContaining("Name the tenant");
        assertThat(new ObjectMapper()
                        .readTree(data.export(subject("ann").inTenant("acme")))
                        .findValuesAsText("name"))
                .containsExactly(NAME, NAME);

        Erasure erasure = erase(subject("ann").inTenant("acme"));

        assertThat(erasure.erased()).extracting(EventName::id).containsExactly("older", "newer");
        assertThat(erasure.older()).extracting(EventName::id).containsExactly("older");
        assertThat(data.verify(keyring).opened()).isEqualTo(3);
        assertThat(data.find(subject("ann").inTenant("beta")))
                .extracting(EventName::id)
                .containsExactly("namesake", "newer");
        node.operations().removeTenant("beta", "They left.");
        assertThat(liveKeys()).isZero();
    }

    @Test
    void anInboxSealsForTheSubjectAndItsSetAsideMessagesAreTheirs() throws Exception {
        Waybill node = startWithKeys(builder -> builder.inbox(Inbox.named("in")).publishOnly());
        Intake intake = node.intake("in");
        intake.accept(incoming("stored", reminded("ann", NAME)));
        intake.accept(incoming("broken", reminded("ann", "Broken")).withProblem("It was cut."));
        intake.accept(incoming("waits", reminded("ann", "Waits")));
        intake.accept(incoming("bob-waits", reminded("bob", "Bob")));
        intake.accept(incoming("anyone's", "not JSON"));
        intake.accept(incoming("renamed", "{\"customer\":\"ann\",\"fullName\":\"Ann\"}")
                .withProblem("It was cut."));
        PersonalData data = PersonalData.open(pool);
        assertThat(liveKeys()).isEqualTo(2);
        assertThat(new ObjectMapper().readTree(data.export(subject("ann"))).findValuesAsText("name"))
                .containsExactly(NAME, "Broken", "Waits");
        assertThat(data.preview(subject("ann"), Undelivered.LEAVE).keysDestroyed())
                .isFalse();

        Erasure erasure = data.erase(subject("ann"), Undelivered.ERASE, "Asked.");

        assertThat(erasure.setAside()).containsExactly(1L, 2L, 5L);
        assertThat(erasure.unattributed()).containsExactly(4L);
        startWithKeys(builder -> builder.listener(reader()));
        awaitReceived(reminded("ann", null), reminded("ann", null), reminded("bob", "Bob"));
    }

    @Test
    void whatCannotBeReadIsSealedWholeWithItsOnlySubjectsKey() {
        Waybill node = startWithKeys(builder -> builder.inbox(Inbox.named("in"))
                .listener("typed", ReminderDue.class, (event, tx) -> {})
                .publishOnly());

        node.intake("in").accept(incoming("odd", "{\"customer\":\"ann\",\"name\":[],\"fullName\":\"Ann\"}"));

        Erasure plan = PersonalData.open(pool).preview(subject("ann"), Undelivered.ERASE);
        assertThat(plan.erased()).extracting(EventName::id).containsExactly("odd");
        assertThat(plan.older()).isEmpty();
        assertThat(db.rows("SELECT convert_from(payload, 'UTF8') FROM waybill_log")
                        .get(0))
                .startsWith("\"$sealed:2:");
    }

    @Test
    void afterARestoreTheErasuresAreAppliedAgainFromTheirRecord() {
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        publish(node, annPaysBob());
        PersonalData data = PersonalData.open(pool);
        String restored = keyOf(ANN);
        String newerThanTheBackup = "ab".repeat(16);
        String copy = SealedValues.envelope(newerThanTheBackup, new byte[30]);
        assertThatThrownBy(() -> node.subjectKeys().open(copy, "")).hasMessageContaining("neither has nor has erased");

        Erasure erasure = data.eraseAgain(List.of(restored, newerThanTheBackup), keyring, "Restored.");

        assertThat(erasure.erased()).hasSize(1);
        assertThat(node.subjectKeys().open(copy, "")).isEmpty();
        assertThat(data.erasedKeys()).containsExactly(restored, newerThanTheBackup);
        assertThat(data.verify(keyring).opened()).isEqualTo(2);
        assertThat(db.rows("SELECT entry FROM waybill_blind_index"))
                .containsExactly(keyring.index("name", "Bobbington"));
    }

    private String keyOf(String id) {
        return PersonalData.open(pool)
                .preview(subject(id), Undelivered.LEAVE)
                .keys()
                .get(0);
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }
}
