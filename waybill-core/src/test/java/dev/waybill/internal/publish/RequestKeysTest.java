package dev.waybill.internal.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.internal.sealing.StoredResponses;
import dev.waybill.internal.store.RequestStore.Claim;
import dev.waybill.internal.store.TenantMark;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestKeysTest {

    @Test
    void aKeyIsAQuotedStringOrOneWord() {
        assertThat(RequestKeys.parse(" 8e03978e-40d5 ")).contains("8e03978e-40d5");
        assertThat(RequestKeys.parse("\"a, \\\"b\\\" \\\\ $1\"")).contains("a, \"b\" \\ $1");
        assertThat(RequestKeys.parse("k".repeat(255))).isPresent();
        assertThat(RequestKeys.parse('"' + "\\\\".repeat(255) + '"')).contains("\\".repeat(255));
        assertThat(List.of(
                        "",
                        "\"\"",
                        "\"",
                        "\"open",
                        "\"a\\\"",
                        "\"a\\n\"",
                        "\"a\", \"b\"",
                        "\"a\";p=1",
                        "a,b",
                        "a b",
                        "a\nb",
                        "zoë",
                        "k".repeat(256),
                        '"' + "k".repeat(1_000_000) + '"'))
                .allSatisfy(header -> assertThat(RequestKeys.parse(header)).isEmpty());
    }

    /** Were these to change, a repeat that crosses an upgrade would run again, or be refused. */
    @Test
    void whatIsStoredKeepsItsForm() {
        Claim claim = RequestKeys.claim(
                TenantMark.of("acme"), "ada", "k", GuardedRequest.of("POST", "/payments?x=1", "{}".getBytes(UTF_8)));

        assertThat(claim.id()).isEqualTo("5f3bcc15725c5332528218c3f41f87ececa92e5941b4f4ef722ec06eb8e11cbc");
        assertThat(claim.fingerprint()).isEqualTo("966c757877a3a8c22224280d5c65d550d5e01cacb8eac31eee70136afc30f46e");
        assertThat(new StoredResponses(null)
                        .write(claim.id(), GuardedResponse.json(201, "{}"))
                        .bytes())
                .asString(UTF_8)
                .isEqualTo("201\nContent-Type:application/json\n\n{}");
    }

    @Test
    void aHeaderCannotHoldAnother() {
        GuardedResponse response = GuardedResponse.of(200);

        assertThatIllegalArgumentException().isThrownBy(() -> response.withHeader("Location", "/a\nSet-Cookie: b"));
        assertThatIllegalArgumentException().isThrownBy(() -> response.withHeader("A: b", "c"));
    }
}
