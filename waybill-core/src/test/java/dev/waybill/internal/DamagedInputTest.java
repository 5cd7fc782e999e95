package dev.waybill.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.ForeignJson;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import dev.waybill.spi.NameTemplate;
import dev.waybill.testing.ParserCheck;
import java.util.List;
import org.junit.jupiter.api.Test;

class DamagedInputTest {

    private static final String SEALED = SealedValues.envelope(7, new byte[40]);
    private static final String PAYLOAD =
            "{\"a/b\":[1.5e3,{\"é\":\"" + SEALED + "\"},[[null]]],\"gone\":\"$erased\",\"id\":\"x\\u00e9\"}";

    @Test
    void typePatterns() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> assertThat(TypePattern.parse(text).matches(text.replace("*", "x")))
                                .isTrue())
                .survivesDamageTo("sales.*.paid", "*", "sales.invoice.paid");
    }

    @Test
    void nameTemplates() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> assertThat(NameTemplate.parse(text)).hasToString(text))
                .survivesDamageTo("orders.{module}.{type}", "{header:tenant}-{key}{id}{source}");
    }

    @Test
    void sealedValuesAreFoundWhereTheyStand() throws Exception {
        ParserCheck check = ParserCheck.answering(text -> {
            byte[] payload = text.getBytes(UTF_8);
            for (PayloadValue value : SealedValues.find(payload).values()) {
                assertThat(new String(value.in(payload), UTF_8))
                        .startsWith("\"$sealed:1:")
                        .endsWith("\"");
            }
            SealedValues.findErased(payload);
            assertThat(SealedValues.find(SealedValues.display(payload)).spans()).isEmpty();
        });
        check.survivesDamageTo(PAYLOAD);
        // Each value's pointer repeats the names above it.
        check.survives("{\"" + "n".repeat(100_000) + "\":[" + "\"$sealed:1:\",".repeat(5000) + "0]}");
        check.survives("{\"n\":".repeat(190) + "[" + "\"$erased\",".repeat(5000) + "0]" + "}".repeat(190));
    }

    @Test
    void manyValuesUnderAHugeNameAreRefusedAndCanStillBeShown() {
        String json = "{\"" + "n".repeat(100_000) + "\":[" + ("\"" + SEALED + "\",").repeat(5000) + "0]}";
        byte[] payload = json.getBytes(UTF_8);
        SensitiveFields everyItem = SensitiveFields.of(List.of(
                new Rule(0, Kind.OTHER_MEMBERS, "", 1),
                new Rule(1, Kind.ITEMS_FROM, "0", 2),
                new Rule(2, Kind.SEAL, "", 2)));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> SealedValues.find(payload).values())
                .withMessageContaining("too long");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> everyItem.find(payload).orElseThrow().values())
                .withMessageContaining("too long");
        assertThat(SealedValues.find(payload).spans()).hasSize(5000);
        assertThat(new String(SealedValues.display(payload), UTF_8)).doesNotContain(SEALED);
    }

    @Test
    void envelopesNameTheirKeys() throws Exception {
        ParserCheck.answering(text -> SealedValues.keyId(text)
                        .ifPresent(id -> assertThat(text).startsWith(SealedValues.PREFIX + id + ":")))
                .survivesDamageTo(SEALED);
    }

    @Test
    void foreignBodies() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class, text -> ForeignJson.scalarAt(text.getBytes(UTF_8), "/a~1b/0"))
                .survivesDamageTo(PAYLOAD);
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> ForeignJson.members(text.getBytes(UTF_8))
                                .values()
                                .forEach(member ->
                                        assertThat(Json.problem(member.json())).isEmpty()))
                .survivesDamageTo(PAYLOAD);
    }
}
