package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Event;
import dev.waybill.EventType;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Replay;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Upcaster;
import dev.waybill.WaybillBuilder;
import dev.waybill.schema.Schemas;
import dev.waybill.spi.CloudEvents;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionsTest extends Rig {

    private static final Paid PAID = new Paid(1250, "ANN");
    private static final NewEvent FIRST = raw("{'amount':12.50,'name':'ann'}").withTypeVersion(1);

    @EventType(value = TYPE, version = 3)
    record Paid(long grossCents, String name) {}

    private static WaybillBuilder upcasting(WaybillBuilder builder) {
        return builder.upcaster(
                        TYPE, 1, json -> json.put("cents", ((BigDecimal) json.remove("amount")).movePointRight(2)))
                .upcaster(
                        TYPE,
                        2,
                        Upcaster.rename("cents", "grossCents")
                                .andThen(json ->
                                        json.put("name", ((String) json.get("name")).toUpperCase(Locale.ROOT))));
    }

    @Test
    void eachKindOfListenerGetsTheLatestVersionAlsoInAReplay() {
        start(upcasting(builder())
                .listener("each", Paid.class, (event, tx) -> received.add(event.payload()))
                .batchListener(
                        "batch", Paid.class, (events, tx) -> events.forEach(event -> received.add(event.payload())))
                .externalListener("call", Paid.class, event -> received.add(event.payload())));

        publish(FIRST, raw("{'cents':1250,'name':'ann'}").withTypeVersion(2), PAID);
        kit.deliver();
        assertThat(received).hasSize(9).containsOnly(PAID);

        kit.waybill().operations().replay(Replay.from("each", 1).rebuild());
        kit.deliver();
        assertThat(received).hasSize(12).containsOnly(PAID);
    }

    @Test
    void theVersionTravelsThroughABrokerAndRawListenersGetWhatIsStored() {
        start(upcasting(builder())
                .inbox(Inbox.named("in"))
                .listener(reader(TYPE, Paid.class))
                .listener(Listener.named("raw").on(TYPE, String.class, (event, tx) -> received.add(event.payload()))));
        publish(PAID);
        Event<byte[]> sent = kit.published().get(0);
        assertThat(CloudEvents.attributes(sent)).containsEntry("typeversion", "3");

        comeIn("{'cents':1250,'name':'ann'}", "typeversion", "2");
        kit.deliver();

        assertThat(received).hasSize(4).contains(PAID, json("{'cents':1250,'name':'ann'}"));
        assertThat(received).filteredOn(PAID::equals).hasSize(2);
    }

    @Test
    void upcastersSeeOpenedValuesAndEachVersionHasItsSchema() {
        Schemas schemas = Schemas.builder()
                .schema(TYPE, json("{'required':['grossCents']}"))
                .schema(TYPE + "@1", json("{'required':['amount'],'properties':{'name':{'x-gdpr-sensitive':true}}}"))
                .keyring(KEYRING)
                .build();
        start(upcasting(builder()).schemas(schemas).listener(reader(TYPE, Paid.class)));

        publish(FIRST, PAID);
        kit.deliver();

        assertThat(received).containsExactly(PAID, PAID);
        assertThat(stored()).noneMatch(stored -> stored.matches("(?i).*\"ann\".*"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(FIRST.withTypeVersion(3)))
                .withMessageContaining("lacks \"grossCents\"");
    }

    @Test
    void anUpcastersErrorFailsTheEventAndQuotesNothingSensitive() {
        @EventType(value = TYPE, version = 2)
        record Secret(@Sensitive String name) {}
        start(withKeys().listener(reader(TYPE, Secret.class)).upcaster(TYPE, 1, json -> {
            throw new IllegalStateException("Cannot split " + json.get("name"));
        }));

        publish(raw("{'name':'Quillfeather'}").withTypeVersion(1));
        kit.allowFailures().deliver();

        assertThat(kit.assertFailed("reader").error()).contains("Cannot split").doesNotContain("Quillfeather");
    }

    @Test
    void aMissingStepFailsTheEvent() {
        start(builder().listener(reader(TYPE, Paid.class)));

        publish(raw("{'grossCents':1,'name':'a'}").withTypeVersion(2));
        kit.allowFailures().deliver();

        assertThat(kit.assertFailed("reader").error()).contains("no upcaster from version 2");
    }

    @Test
    void aNewerVersionWaitsForANewerNodeUnlessTheListenerTakesAnyShape() {
        start(builder()
                .listener("old", Paid.class, (event, tx) -> received.add(event.payload()))
                .listener(reader("*", Map.class)));

        publish(raw("{'grossCents':1}").withTypeVersion(4));
        kit.allowFailures().deliver();

        assertThat(received).containsExactly(Map.of("grossCents", 1));
        assertThat(DATABASE.rows("SELECT state, error FROM waybill_pending"))
                .singleElement()
                .asString()
                .startsWith("due")
                .contains("has version 4");
    }

    @Test
    void aPayloadWithoutAClassMustSayItsVersionAndAClassAlwaysHasItsOwn() {
        start(builder().eventType(TYPE, Paid.class));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> publish(raw("{}")))
                .withMessageContaining("withTypeVersion");
        publish(NewEvent.of(PAID).withHeaders(FIRST.headers()));

        assertThat(kit.published()).extracting(Event::typeVersion).containsExactly(3);
    }

    @Test
    void anUpcasterToAVersionThatNoClassHasStopsTheStart() {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(
                        () -> start(builder().listener(reader(TYPE, Paid.class)).upcaster(TYPE, 3, json -> {})))
                .withMessageContaining("Raise the version");
    }

    @Test
    void theKitTriesAFolderOfOldPayloads(@TempDir Path folder) throws IOException {
        start(upcasting(builder()).listener(reader(TYPE, Paid.class)));
        assertThatExceptionOfType(AssertionError.class)
                .isThrownBy(() -> kit.assertReadable(folder))
                .withMessageContaining("has no payloads");

        Path second = Files.createDirectory(folder.resolve(TYPE + "@2"));
        Files.writeString(folder.resolve(TYPE + ".json"), json("\uFEFF{'amount':1.00,\r\n'name':'a'}"));
        Files.writeString(second.resolve("a.json"), json("{'cents':1,'name':'a'}"), StandardCharsets.UTF_16);
        Files.writeString(folder.resolve(".DS_Store"), "?");
        kit.assertReadable(folder);

        Files.writeString(second.resolve("b.json"), json("{'total':1,'name':'a'}"));
        Files.writeString(folder.resolve("thing.hapened.json"), "{}");
        assertThatExceptionOfType(AssertionError.class)
                .isThrownBy(() -> kit.assertReadable(folder))
                .withMessageContainingAll("b.json: ", "lacks \"grossCents\"", "No listener takes thing.hapened")
                .withMessageNotContaining("a.json");
        assertThat(received).isEqualTo(List.of());
    }
}
