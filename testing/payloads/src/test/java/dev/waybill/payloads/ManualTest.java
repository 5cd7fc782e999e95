package dev.waybill.payloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.protobuf.Duration;
import com.google.protobuf.Internal;
import com.google.protobuf.MessageLite;
import dev.waybill.Event;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Upcaster;
import dev.waybill.WaybillBuilder;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.payloads.guide.Guide;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's examples, and checks that they are the ones printed there. */
class ManualTest extends Rig {

    @EventType(value = "sales.invoice.paid", version = 3)
    record InvoicePaid(@EventKey String invoiceId, long grossCents) {}

    sealed interface AccountEvent {}

    @EventType("account.credited")
    record Credited(@EventKey String account, long cents) implements AccountEvent {}

    @EventType("account.closed")
    record Closed(@EventKey String account) implements AccountEvent {}

    static final class ProtobufCodec implements PayloadCodec {

        @Override
        public String contentType() {
            return "application/protobuf";
        }

        @Override
        public byte[] encode(Object payload) {
            return ((MessageLite) payload).toByteArray();
        }

        @Override
        public <T> T decode(byte[] payload, Class<T> type) throws IOException {
            MessageLite empty = Internal.getDefaultInstance(type.asSubclass(MessageLite.class));
            return type.cast(empty.getParserForType().parseFrom(payload));
        }
    }

    @Test
    void smallChanges() {
        record InvoiceSent(
                @JsonAlias("amountCents") long grossCents,
                @Nullable String reference,
                @JsonProperty(defaultValue = "1") int copies) {}
        start(builder().listener(reader(TYPE, InvoiceSent.class)));

        publish(raw("{'amountCents':125000}"));
        kit.deliver();

        assertThat(received).containsExactly(new InvoiceSent(125000, null, 1));
    }

    @Test
    void upcasters() {
        WaybillBuilder builder = builder().listener(reader("sales.invoice.paid", InvoicePaid.class));
        builder.upcaster("sales.invoice.paid", 1, json -> {
                    BigDecimal amount = (BigDecimal) json.remove("amount");
                    json.put("amountCents", amount.movePointRight(2).longValueExact());
                })
                .upcaster("sales.invoice.paid", 2, Upcaster.rename("amountCents", "grossCents"));
        start(builder);

        publish(NewEvent.json("sales.invoice.paid", json("{'invoiceId':'7','amount':10.50}"))
                .withTypeVersion(1));
        kit.deliver();

        assertThat(received).containsExactly(new InvoicePaid("7", 1050));
        kit.assertReadable(Path.of("src/test/resources/old-events"));
    }

    @Test
    void aSealedInterface() {
        WaybillBuilder builder = builder();
        builder.listener("balances", AccountEvent.class, (event, tx) -> apply(event.payload()));
        start(builder);

        publish(new Credited("a", 1), new Closed("a"));
        kit.deliver();

        assertThat(received).containsExactly(new Credited("a", 1), new Closed("a"));
    }

    @Test
    void protobufBesideJson() {
        Duration took = Duration.newBuilder().setSeconds(90).build();
        WaybillBuilder builder = withKeys().listener(reader("metering.call.ended", Duration.class));
        builder.codec("metering.*", new ProtobufCodec());
        start(builder);

        publish(NewEvent.of("metering.call.ended", took), new Closed("a"));
        kit.deliver();

        assertThat(received).containsExactly(took);
        assertThat(kit.published())
                .extracting(Event::contentType)
                .containsExactly("application/protobuf", "application/json");
        assertThat(kit.published().get(0).payload()).isEqualTo(took.toByteArray());
    }

    @Test
    void eventsFromBeforeATypeGotItsCodecAreStillRead() {
        start(builder().codec("account.*", new ProtobufCodec()).listener(reader("account.closed", Closed.class)));

        publish(NewEvent.json("account.closed", json("{'account':'a'}")));
        publish(NewEvent.bytes(
                "account.closed", "text/json", json("{'account':'b'}").getBytes(UTF_8)));
        kit.deliver();

        assertThat(received).containsExactlyInAnyOrder(new Closed("a"), new Closed("b"));
    }

    @Test
    void aMapperOfYourOwn() {
        ObjectMapper mapper = new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
        WaybillBuilder builder = builder();
        builder.codec(JacksonCodec.of(mapper));
        start(builder);

        publish(new InvoicePaid("7", 1));

        assertThat(stored()).containsExactly(json("{'invoice_id':'7','gross_cents':1}"));
    }

    @Test
    void kotlin() {
        DATABASE.execute("DROP TABLE IF EXISTS effect; CREATE TABLE effect (n serial, what text)");
        WaybillBuilder builder = builder();
        Guide.listen(builder);
        start(builder);

        Guide.pay(kit.waybill(), "7", new BigDecimal("10.50"));
        publish(NewEvent.json("invoice.paid", json("{'invoiceId':'older','amount':1}")));
        kit.deliver();
        publish(NewEvent.json("account.credited", json("{'account':'a','cents':5}")), new Closed("a"));
        publish(NewEvent.json("account.credited", json("{'account':'without cents'}")));
        kit.allowFailures().deliver();

        assertThat(DATABASE.rows("SELECT what FROM effect ORDER BY n"))
                .containsExactly(
                        "paid 7", "posted 7 10.50 EUR null", "posted older 1 EUR null", "added 5 to a", "closed a");
        assertThat(kit.assertFailed("balances").error()).contains("cents");
    }

    @ParameterizedTest
    @ValueSource(strings = {"changing-events.md", "kotlin.md", "payloads.md"})
    void theManualPrintsWhatIsRun(String page) throws IOException {
        String run = Files.readString(Path.of("src/test/java/dev/waybill/payloads/ManualTest.java"))
                + Files.readString(Path.of("src/test/kotlin/dev/waybill/payloads/guide/Guide.kt"));

        assertThat(Pattern.compile("```(?:java|kotlin)\\R(.*?)```", Pattern.DOTALL)
                        .matcher(Files.readString(Path.of("../../docs", page)))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(run).containsIgnoringWhitespaces(block.group(1)));
    }

    private void apply(AccountEvent event) {
        received.add(event);
    }
}
