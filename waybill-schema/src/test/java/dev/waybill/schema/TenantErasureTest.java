package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.EventName;
import dev.waybill.EventSearch;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Every tenant here has the same key, the same ids and the same value. One's name begins with another's. */
class TenantErasureTest extends OnEachDatabase {

    private static final String KEY = "customer-42";

    @Test
    void anErasureStaysInItsTenantAndMustNameIt() {
        Waybill node = start(builder -> builder.schemas(schemas(keyring))
                .inbox(Inbox.named("in").trustTenant())
                .listener(reader()));
        Operations operations = node.operations();
        NewEvent event = NewEvent.json(ISSUED, invoice(TAX_ID)).withId("e1").withKey(KEY);
        List.of(event, event.withTenant("acme"), event.withTenant("acme2"), event.withTenant("beta"))
                .forEach(each -> publish(node, each));
        Wait.until(() -> received.size() == 4
                && operations.status().subscriptions().get(0).backlog() == 0);
        assertThat(db.rows("SELECT entry FROM waybill_blind_index"))
                .hasSize(4)
                .doesNotHaveDuplicates()
                .contains(keyring.index("taxId", TAX_ID))
                // That is the scope of acme.
                .contains(FormatsTest.entryInScope(keyring, "822b33ad87c148a0", keyring.index("taxId", TAX_ID)));
        operations.forTenant("beta").pause("reader");
        publish(node, event.withId("paused").withTenant("beta"));
        publish(node, event.withId("later").withTenant("beta").scheduledAfter(Duration.ofDays(1)));
        for (String tenant : List.of("acme", "beta")) {
            node.intake("in").accept(message(tenant, "unreadable", KEY, "{\"taxId\":\"" + TAX_ID + "\""));
        }
        PersonalData data = PersonalData.open(pool);
        Person byKey = Person.withKey(KEY);
        Person byValue = Person.withField("taxId", TAX_ID, keyring);

        assertThat(data.verify(keyring).problems()).isEmpty();
        for (Person person : List.of(byKey, byValue)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> data.erase(person, Undelivered.ERASE, "Asked."))
                    .withMessageContaining("Name the tenant");
        }
        assertThat(withValues(operations)).containsExactly("", "acme", "acme2", "beta");

        Erasure ofAcme = data.erase(byKey.inTenant("acme"), Undelivered.ERASE, "Asked.");
        assertThat(ofAcme.erased()).extracting(EventName::id).containsExactly("e1");
        assertThat(withValues(operations)).containsExactly("", "acme2", "beta");
        assertThat(operations.setAside(0, 10)).extracting(SetAside::tenant).containsExactly("beta");
        assertThat(data.find(byValue.inTenant("acme"))).isEmpty();
        assertThat(operations.actions(Long.MAX_VALUE, 1).get(0).detail()).endsWith("in the tenant \"acme\"");

        // An event that this keyring cannot open may be anyone's, but only within its tenant.
        String foreign = Keyring.generate()
                .seal("\"x\"".getBytes(UTF_8), SealedValues.context(new EventName("/far", "shut", ISSUED), "/taxId"));
        start(builder -> builder.schemas(schemas(null))
                        .inbox(Inbox.named("in").trustTenant())
                        .publishOnly())
                .intake("in")
                .accept(message("gamma", "shut", "other", "{\"total\":1,\"taxId\":\"" + foreign + "\"}"));
        assertThat(data.preview(byValue.inTenant("gamma"), Undelivered.LEAVE).unopened())
                .hasSize(1);

        Erasure ofBeta = data.erase(byValue.inTenant("beta"), Undelivered.LEAVE, "Asked.");
        assertThat(ofBeta.erased()).extracting(EventName::id).containsExactly("e1");
        assertThat(ofBeta.undelivered()).extracting(EventName::id).containsExactly("later", "paused");
        assertThat(ofBeta.unopened()).isEmpty();
        assertThat(withValues(operations)).containsExactly("", "acme2");

        assertThat(data.erase(byValue.inTenant(""), Undelivered.ERASE, "Asked.").erased())
                .hasSize(1);
        assertThat(withValues(operations)).containsExactly("acme2");
        for (String tenant : List.of("acme", "acme2", "beta")) {
            publish(node, NewEvent.json(ISSUED, invoice("only-" + tenant)).withTenant(tenant));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> data.find(Person.withField("taxId", "only-" + tenant, keyring)))
                    .withMessageContaining("The tenant \"" + tenant + "\" has");
        }
        publish(node, NewEvent.json(ISSUED, invoice("plain")));
        assertThat(data.find(Person.withField("taxId", "plain", keyring))).hasSize(1);
        assertThat(data.find(byValue.inTenant("acme2")))
                .extracting(EventName::id)
                .containsExactly("e1");
        assertThat(db.number("SELECT COUNT(*) FROM waybill_blind_index")).isEqualTo(7);
    }

    /** The tenants whose event e1 still has a sealed value. */
    private static List<String> withValues(Operations operations) {
        return operations.events(EventSearch.all().withId("e1").oldestFirst()).events().stream()
                .filter(each -> new String(
                                operations.event(each.position()).orElseThrow().payload(), UTF_8)
                        .contains(SealedValues.PREFIX))
                .map(each -> each.tenant() == null ? "" : each.tenant())
                .toList();
    }

    private static IncomingMessage message(String tenant, String id, String key, String body) {
        return IncomingMessage.of(
                Map.of("id", id, "source", "/far", "type", ISSUED, "partitionkey", key, "tenantid", tenant),
                Map.of(),
                "application/json",
                body.getBytes(UTF_8));
    }
}
