package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventName;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Subject;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which subject each value gets. */
class SubjectMarksTest extends People {

    private static final String SUBJECT = "'x-gdpr-subject':true";

    @EventType("a.b")
    record Transfer(
            @Subject("payer") @Sensitive String payer,
            @Sensitive(of = "payer") String payerName,
            @Subject("payee") long payee,
            @Sensitive(of = "payee") List<String> payeeNames) {}

    @EventType("a.b")
    record Twice(@Subject String payer, @Subject String payee) {}

    @EventType("a.b")
    record Outside(Party customer, @Sensitive String iban) {}

    @EventType("a.b")
    record Crowd(@Subject String host, @Sensitive List<Party> guests) {}

    @EventType("a.b")
    record Many(@Subject List<String> ids) {}

    record Sides(String payer, String payerName, String payee, String payeeName) {}

    record Account(String name, @Sensitive String iban) {}

    @EventType("deal.made")
    record OldDeal(@Sensitive Sides sides, Account account) {}

    @EventType("gift.sent")
    record Gift(@Subject String giver, Party recipient) {}

    record Giver(@Subject String giver) {}

    @EventType("party.planned")
    record SealedGuests(@Sensitive List<String> guests) {}

    @EventType("party.planned")
    record Guests(List<Party> guests) {}

    @EventType("reminder.due")
    record Renamed(
            String customer,
            @Subject String person,
            @Sensitive String name) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'id':{SUBJECT},'a':{'properties':{'n':{MARK}}}}}      | {'a':{'n':1},'id':42}                   | 42
            {'properties':{'id':{SUBJECT,MARK},'n':{MARK}}}                      | {'id':'Zo\\u00eb','n':1}                | Zoë Zoë
            {'items':{'properties':{'id':{SUBJECT},'n':{MARK}}}}                 | [{'id':1,'n':1},{'n':1},{'id':'2','n':1}] | 1 null 2
            {'properties':{'id':{SUBJECT},'n':{MARK},'kid':{'$ref':'#'}}}        | {'id':1,'kid':{'id':2,'n':1,'kid':{'id':null,'n':1}},'n':1} | 2 2 1
            {'properties':{'p':{MARK,'properties':{'id':{SUBJECT}}}}}            | {'p':{'id':7}}                          | 7
            {'properties':{'userId':{SUBJECT},'n':{MARK}}}                       | {'user_id':' ','n':1}                   | null
            {'properties':{'a':{'x-gdpr-subject':'r',MARK},'b':{SUBJECT},'n':{'x-gdpr-sensitive':'r'},'m':{MARK}}} | {'a':1,'b':2,'n':0,'m':0} | 1 1 2
            """)
    void aValueIsAboutTheNearestSubjectInItsRole(String schema, String payload, String subjects) {
        Schemas schemas = Shorthand.schemas(schema.replace("SUBJECT", SUBJECT));
        var found = schemas.sensitiveFields()
                .get(Shorthand.TYPE)
                .subjectsIn(Shorthand.json(payload).getBytes(UTF_8));

        assertThat(Shorthand.sensitive(schemas, payload))
                .extracting(pointer -> String.valueOf(found.of(pointer)))
                .containsExactly(subjects.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'id':{'x-gdpr-subjet':true}}}                                  | Spell it x-gdpr-subject
            {'properties':{'id':{'x-gdpr-subject':'true'}}}                               | without quotes
            {'properties':{'id':{SUBJECT,'type':'object'}}}                               | not text or a number
            {'properties':{'ids':{'items':{SUBJECT}}}}                                    | not a named member
            {'properties':{'c':{'properties':{'id':{SUBJECT}}},'n':{MARK}}}               | "/n" has no subject
            {'properties':{'id':{SUBJECT},'n':{'x-gdpr-sensitive':'payer'}}}              | with the role "payer"
            {'properties':{'id':{SUBJECT},'l':{MARK,'items':{'properties':{'id':{SUBJECT}}}}}} | sealed whole
            {'$defs':{'p':{SUBJECT}}}                                                     | Refer to it
            """)
    void aSchemaThatWouldLeaveAValueWithoutItsSubjectIsRefused(String schema, String explanation) {
        assertThatThrownBy(() -> Shorthand.schemas(schema.replace("SUBJECT", SUBJECT)))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(explanation);
    }

    @Test
    void soIsSuchAClass() {
        Map.of(
                        Twice.class, "Give each a role",
                        Outside.class, "\"/iban\" has no subject",
                        Crowd.class, "sealed whole",
                        Many.class, "text or a number")
                .forEach((type, explanation) -> assertThatThrownBy(
                                () -> startWithKeys(builder -> builder.eventType("a.b", type)))
                        .isInstanceOf(SetupException.class)
                        .hasMessageContaining(explanation));
    }

    @Test
    void rolesTellTwoPeopleInOneObjectApart() {
        publish(startWithKeys(WaybillBuilder::publishOnly), new Transfer(ANN, "Ann", 42, List.of("Bob")));
        PersonalData data = PersonalData.open(pool);

        assertThat(data.export(subject(ANN)))
                .contains("{\"payer\":\"" + ANN + "\",\"payerName\":\"Ann\",\"payee\":42}");
        assertThat(data.export(subject("42"))).contains("{\"payee\":42,\"payeeNames\":[\"Bob\"]}");
    }

    @Test
    void aClassThatReadsOnlyAPartGivesNobodyAnothersValues() {
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        publish(node, new Gift("ann", new Party(BOB, "First")));
        startWithKeys(builder -> builder.eventType("gift.sent", Giver.class).publishOnly());

        publish(node, new Gift("ann", new Party(BOB, "Second")));
        publish(node, new Gift("ann", new Party(BOB, "Third")));

        assertThat(PersonalData.open(pool).export(subject(BOB))).contains("First", "Second", "Third");
        assertThat(PersonalData.open(pool).find(subject("ann"))).isEmpty();
    }

    @Test
    void aListThatAnEarlierMarkSealsWholeIsSealedPersonByPerson() {
        Waybill node = startWithKeys(builder -> builder.listener(reader()).inbox(Inbox.named("in")));
        publish(node, new SealedGuests(List.of()));

        publish(node, new Guests(List.of(new Party(ANN, "Ann"), new Party(BOB, "Bob"))));

        String both = "{\"guests\":[{\"email\":\"" + ANN + "\",\"name\":\"Ann\"},{\"email\":\"" + BOB
                + "\",\"name\":\"Bob\"}]}";
        node.intake("in")
                .accept(IncomingMessage.of(
                        Map.of("specversion", "1.0", "id", "1", "source", "/far", "type", "party.planned"),
                        Map.of(),
                        "application/json",
                        both.getBytes(UTF_8)));
        awaitReceived("{\"guests\":[]}", both, both);
        assertThat(PersonalData.open(pool).find(subject(BOB))).hasSize(2);
        assertThat(PersonalData.open(pool).export(subject(BOB)))
                .contains("{\"guests\":[{},{\"email\":\"" + BOB + "\",\"name\":\"Bob\"}]}")
                .doesNotContain("Ann");
    }

    @Test
    void anOlderValueThatHoldsSeveralPeoplesIsSplitForAnExportAndAnErasure() {
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        publish(node, new OldDeal(new Sides(ANN, "Ann", BOB, "Bob"), new Account("Clear", "DE1")));
        Waybill newer = start(builder -> builder.schemas(Schemas.builder()
                        .schema("deal.made", Shorthand.json("""
                                {'properties':{'id':{'x-gdpr-subject':'owner'},'account':{'x-gdpr-sensitive':'owner'},
                                 'sides':{'properties':{
                                   'payer':{'x-gdpr-subject':'payer'},'payerName':{'x-gdpr-sensitive':'payer'},
                                   'payee':{'x-gdpr-subject':'payee'},'payeeName':{'x-gdpr-sensitive':'payee'}}}}}"""))
                        .keyring(keyring)
                        .build())
                .publishOnly());
        PersonalData data = PersonalData.open(pool);

        assertThat(data.export(subject(ANN))).contains("\"Ann\"").doesNotContain("Bob", "Clear", "DE1");
        assertThat(erase(subject(ANN)).older()).hasSize(1);
        assertThat(data.export(subject(ANN))).doesNotContain("\"Ann\"");
        assertThat(data.export(subject(BOB))).contains("\"Bob\"");

        publish(
                newer,
                NewEvent.json(
                        "deal.made",
                        Shorthand.json("{'sides':{'payer':1,'payerName':'A','payee':2,'payeeName':'B'}}")));
        assertThat(liveKeys()).isEqualTo(2);
    }

    @Test
    void aTenantMovesOnlyWithItsKeys() {
        Waybill node = startWithKeys(WaybillBuilder::publishOnly);
        publish(node, reminder("r", "ann").withTenant("acme"));

        try (TestDatabase own = db.server().newDatabase()) {
            assertThatThrownBy(() -> node.tenantDatabases().add("acme", own.pool(2)))
                    .hasMessageContaining("Move its rows");
        }
    }

    @Test
    void theNewestMarksNameTheSubjectAndOlderOnesServeOlderPayloads() {
        Waybill old = startWithKeys(WaybillBuilder::publishOnly);
        Waybill node = start(
                builder -> builder.schemas(Schemas.builder().keyring(keyring).build())
                        .inbox(Inbox.named("in"))
                        .publishOnly());

        publish(node, NewEvent.of(new Renamed("account", "ann", NAME)).withId("new"));
        node.intake("in").accept(incoming("came in", "{\"customer\":\"account\",\"person\":\"ann\",\"name\":\"A\"}"));
        publish(old, reminder("old", "account"));
        publish(node, reminder("nobody's", null));

        PersonalData data = PersonalData.open(pool);
        assertThat(data.find(subject("ann"))).extracting(EventName::id).containsExactly("new", "came in");
        assertThat(data.find(subject("account"))).extracting(EventName::id).containsExactly("old");
        assertThat(data.verify(keyring).opened()).isEqualTo(4);
        assertThatThrownBy(() -> publishBySql("reminder.due", reminded("ann", null)))
                .hasStackTraceContaining("SQL cannot");
    }
}
