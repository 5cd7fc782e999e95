package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sensitive values in messages that wait behind their key, or whose id is another event's. */
class HeldSealedTest extends OnEachDatabase {

    private final IncomingMessage broken =
            message("broken", "k", invoice("Bob's").substring(1));

    @Test
    void theyWaitSealedAndGoOnWithoutAKeyring() throws SQLException {
        Waybill node = withKeys();
        assertThat(node.intake("in").accept(List.of(broken, message("2", "k", invoice(TAX_ID)))))
                .containsOnly(Outcome.SET_ASIDE);
        PersonalData data = PersonalData.open(pool);
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
        assertThat(data.verify(keyring).problems()).isEmpty();

        Operations.open(pool).discard(first(node), "junk");

        awaitReceived(invoice(TAX_ID));
        assertThat(data.find(Person.withField("taxId", TAX_ID, keyring)))
                .extracting(EventName::id)
                .containsExactly("2");
    }

    @Test
    void anErasureTakesOnlyTheirValuesAndFreesTheKey() {
        withKeys().intake("in").accept(List.of(broken, message("2", "k", invoice(TAX_ID))));

        PersonalData.open(pool).erase(Person.withKey("k"), PersonalData.Undelivered.ERASE, "Asked.");

        awaitReceived("{\"total\": 10.50, \"name\": null, \"taxId\": null}");
        assertThat(db.number("SELECT count(*) FROM waybill_blind_index")).isZero();
    }

    @Test
    void whatIsMarkedWhileTheyWaitIsSealedBeforeTheyGoOn() throws SQLException {
        Waybill early = start(builder -> builder.inbox(Inbox.named("in")).publishOnly());
        early.intake("in").accept(List.of(broken, message("2", "k", invoice(TAX_ID))));
        Waybill node = withKeys();

        Operations.open(pool).discard(first(node), "junk");

        assertThat(node.operations().setAside(0, 9))
                .extracting(SetAside::waiting)
                .containsExactly(true);
        assertThat(node.operations().takeIn(first(node))).contains(Outcome.STORED);
        awaitReceived(invoice(TAX_ID));
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
    }

    @Test
    void whatItsSenderSealedOpensUnderTheIdThatItIsTakenInWith() {
        Waybill node = withKeys();
        String envelope = keyring.seal(
                "\"second\"".getBytes(UTF_8), SealedValues.context(new EventName("/far", "1", ISSUED), "/taxId"));
        node.intake("in").accept(List.of(message("1", "j", invoice("first")), message("1", "k", invoice(envelope))));

        assertThat(node.operations().takeIn(first(node))).contains(Outcome.STORED);

        awaitReceived(invoice("first"), invoice("second"));
    }

    private Waybill withKeys() {
        return start(builder ->
                builder.schemas(schemas(keyring)).inbox(Inbox.named("in")).listener(reader()));
    }

    private static long first(Waybill node) {
        return node.operations().setAside(0, 1).get(0).id();
    }
}
