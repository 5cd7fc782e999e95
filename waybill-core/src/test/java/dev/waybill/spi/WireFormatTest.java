package dev.waybill.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.Event;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.TenantMark;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireFormatTest {

    @Test
    void noHeaderChangesWhatAnEventIs() {
        Event<?> event = event(
                "/shop",
                "k",
                null,
                Map.of(
                        "ce-id",
                        "x",
                        "CE_type",
                        "x",
                        "Content-Type",
                        "x",
                        "ce-subject",
                        "s",
                        "traceparent",
                        "00",
                        "id",
                        "7"));

        assertThat(CloudEvents.attributes(event))
                .isEqualTo(Map.of(
                        "specversion", "1.0",
                        "id", "e",
                        "source", "/shop",
                        "type", "sales.paid",
                        "time", "1970-01-01T00:00:00Z",
                        "partitionkey", "k",
                        "keyversion", "3",
                        "subject", "s"));
        assertThat(CloudEvents.headers(event)).isEqualTo(Map.of("traceparent", "00", "id", "7"));
    }

    @Test
    void theVersionNeedsAKeyAndIsTheSendersIfThereIsOne() {
        assertThat(CloudEvents.attributes(event("/s", null, null, Map.of("ce-partitionkey", "x"))))
                .doesNotContainKeys("partitionkey", "keyversion");
        assertThat(CloudEvents.attributes(event("/s", "k", 41L, Map.of()))).containsEntry("keyversion", "41");
    }

    @ParameterizedTest
    @ValueSource(strings = {"my shop", "/inbox/zoë's shop", "//", "100%", ":"})
    void anySourceBecomesAUriReference(String source) {
        String sent =
                CloudEvents.attributes(event(source, null, null, Map.of())).getOrDefault("source", "");

        assertThat(URI.create(sent).getPath()).isEqualTo(source);
    }

    @Test
    void aTemplateTakesValuesAsTheyAre() {
        assertThat(NameTemplate.parse("o.{module}.{type}/{key}{source}-{id}:{header:tenant}.")
                        .render(event("/s", "{id}", null, Map.of("tenant", "$1"))))
                .isEqualTo("o.sales.sales.paid/{id}/s-e:$1.");
    }

    @ParameterizedTest
    @CsvSource({"Acme_eu-1, Acme_eu-1", "a.b, a__2Eb", "a__2Eb, a___5F2Eb", "ë #😀, __C3__AB__20__23__F0__9F__98__80"})
    void aTenantIsOneWordOfAName(String tenant, String word) {
        Event<?> event = event(TenantMark.of(tenant).on("source", "/s"), null, null, Map.of());
        NameTemplate template = NameTemplate.parse("{tenant}.{type}");

        assertThat(template.render(event)).isEqualTo(word + ".sales.paid");
        assertThat(template.render(event, value -> "<" + value + ">")).isEqualTo("<" + tenant + ">.<sales.paid>");
    }

    @ParameterizedTest
    @CsvSource({
        "{modul}, Did you mean {module}?",
        "{headers:a}, Did you mean {header:NAME}?",
        "a.{type, without its partner",
        "type}, without its partner",
        "{header:}, header name",
        "{key}, needs a key",
        "{tenant}, needs a tenant",
        "{header:tenant}, needs the header tenant"
    })
    void aWrongTemplateOrAMissingValueIsNamed(String template, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NameTemplate.parse(template).render(event("/s", null, null, Map.of())))
                .withMessageContaining(message);
    }

    private static Event<?> event(
            String source, @Nullable String key, @Nullable Long senderVersion, Map<String, String> headers) {
        return ReceivedEvent.raw(new StoredEvent(
                1,
                "e",
                source,
                "sales.paid",
                key,
                3,
                Instant.EPOCH,
                "text/plain",
                Json.writeHeaders(headers),
                new byte[0],
                senderVersion != null,
                senderVersion));
    }
}
