package dev.waybill.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;

/** Boot 3.5 brings a mapper of Jackson 2, and Boot 4 one of Jackson 3. */
class CodecTest {

    @EventType("invoice.paid")
    record Paid(BigDecimal netAmount, OffsetDateTime at, long cents, Map<String, Object> extra) {}

    private static final String AMOUNT = "12345678901234567890.1200";

    private static final List<Paid> received = new CopyOnWriteArrayList<>();
    private static TestDatabase database;
    private static ConfigurableApplicationContext app;
    private static Waybill waybill;

    @BeforeAll
    static void start() {
        database = PostgresServer.shared().newDatabase();
        app = App.on(database)
                .properties(
                        "spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "spring.jackson.serialization.indent-output=true",
                        "waybill.retry.attempts=1")
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.listener("books", Paid.class, (event, tx) -> received.add(event.payload())))
                .run();
        waybill = app.getBean(Waybill.class);
    }

    @AfterAll
    static void stop() {
        app.close();
        database.close();
    }

    @Test
    void theApplicationsNamesAreStoredAndAmountsKeepTheirDigits() {
        Paid paid = new Paid(
                new BigDecimal(AMOUNT),
                OffsetDateTime.parse("2026-01-31T09:00:00+05:30"),
                7,
                Map.of("fee", new BigDecimal(AMOUNT)));

        String id = waybill.fromTransaction(tx -> tx.publish(paid));

        Wait.untilAsserted(() -> assertThat(received).contains(paid));
        assertThat(database.rows("SELECT convert_from(payload, 'UTF8') FROM waybill_log WHERE event_id = ?", id))
                .containsExactly("{\"net_amount\":" + AMOUNT + ",\"at\":\"2026-01-31T09:00:00+05:30\",\"cents\":7,"
                        + "\"extra\":{\"fee\":" + AMOUNT + "}}");
    }

    @Test
    void aClassMayGainOrLoseFields() {
        waybill.inTransaction(tx -> tx.publishAll(List.of(
                NewEvent.json("invoice.paid", "{\"cents\": 1}"),
                NewEvent.json(
                        "invoice.paid", "{\"net_amount\":1.50,\"at\":null,\"cents\":2,\"extra\":null,\"gone\":1}"))));

        Wait.untilAsserted(() -> assertThat(received)
                .contains(new Paid(null, null, 1, null), new Paid(new BigDecimal("1.50"), null, 2, null)));
    }

    @Test
    void anEventFromBeforeTheNamingStrategyDoesNotArriveAsNull() {
        waybill.inTransaction(tx ->
                tx.publish(NewEvent.json("invoice.paid", "{\"netAmount\":3,\"at\":null,\"cents\":3,\"extra\":null}")));

        Wait.untilAsserted(() -> assertThat(waybill.operations().failed("books", 10))
                .anyMatch(failed -> failed.error().contains("lacks \"net_amount\" and has the unknown \"netAmount\"")));
        assertThat(received).noneMatch(paid -> paid.cents() == 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fail-on-unknown-properties         | {"note":"n","count":1,"gone":1}
            fail-on-missing-creator-properties | {"count":1}
            fail-on-null-creator-properties    | {"note":null,"count":1}
            fail-on-null-for-primitives        | {"note":"n","count":null}
            """)
    void aStricterSettingOfTheApplicationsHolds(String setting, String json) throws IOException {
        record Counted(
                String note,
                @JsonProperty(defaultValue = "1") int count) {}
        byte[] payload = json.getBytes(UTF_8);

        assertThat(codecWith(setting + "=false").decode(payload, Counted.class).count())
                .isEqualTo(1);
        assertThatIOException().isThrownBy(() -> codecWith(setting + "=true").decode(payload, Counted.class));
    }

    private static PayloadCodec codecWith(String setting) {
        try (var strict = App.on(database)
                .properties("waybill.enabled=false", "spring.jackson.deserialization." + setting)
                .run()) {
            return WaybillCodecAutoConfiguration.codec(strict).orElseThrow();
        }
    }

    @Test
    void aFractionIsNotCutToAWholeNumber() {
        waybill.inTransaction(tx -> tx.publish(NewEvent.json("invoice.paid", "{\"cents\": 99.9}")));

        Wait.untilAsserted(() -> assertThat(waybill.operations().failed("books", 10))
                .anyMatch(failed -> failed.error().contains("at /cents")));
        assertThat(received).noneMatch(paid -> paid.cents() == 99);
    }

    @Test
    void aTreeKeepsItsDigitsToo() throws IOException {
        PayloadCodec codec = WaybillCodecAutoConfiguration.codec(app).orElseThrow();
        Class<?> tree = codec instanceof JacksonCodec
                ? JsonNode.class
                : ClassUtils.resolveClassName("tools.jackson.databind.JsonNode", null);
        String json = "{\"fee\":" + AMOUNT + "}";

        assertThat(codec.encode(codec.decode(json.getBytes(UTF_8), tree)))
                .asString(UTF_8)
                .isEqualTo(json);
    }

    @Test
    void aMapperOfAnotherFormatIsPassedOverAndTwoForJsonAreRefused() throws IOException {
        record Fee(int netAmount) {}
        try (GenericApplicationContext context = new GenericApplicationContext()) {
            context.registerBean(
                    "xml",
                    ObjectMapper.class,
                    () -> new ObjectMapper(new JsonFactory() {
                        @Override
                        public String getFormatName() {
                            return "XML";
                        }
                    }));
            context.refresh();
            assertThat(WaybillCodecAutoConfiguration.codec(context)).isEmpty();

            context.getBeanFactory()
                    .registerSingleton(
                            "kebab", new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE));
            assertThat(WaybillCodecAutoConfiguration.codec(context)
                            .orElseThrow()
                            .encode(new Fee(1)))
                    .asString(UTF_8)
                    .isEqualTo("{\"net-amount\":1}");

            context.getBeanFactory().registerSingleton("plain", new ObjectMapper());
            assertThatThrownBy(() -> WaybillCodecAutoConfiguration.codec(context))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContainingAll("[kebab, plain]", "@Primary");
        }
    }
}
