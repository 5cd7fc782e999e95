package dev.waybill.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class SettingsTest {

    private final Webhook webhook = Webhook.to("http://127.0.0.1/");

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1/hunter2, must begin with",
        "ftp://127.0.0.1/hunter2, must begin with",
        "https://127.0.0.1/hunter2#part, no # part",
        "https://{key}/hunter2, must not choose the host",
        "https://127.0.0.1{key}/hunter2, must not choose the host",
        "https://127.0.0.1:{id}/hunter2, must not choose the host",
        "https://{id}:hunter2@127.0.0.1/, must not choose the host",
        "https://shop:hunter2/x@127.0.0.1/, malformed host or port",
        "https://shop:hunter2%@127.0.0.1/, bare %",
        "https://127.0.0.1:99999/hunter2, malformed host or port",
        "https://127.0.0.1/a b?t=hunter2, illegal character in path",
        "https://127.0.0.1/{type?t=hunter2, illegal character in path",
        "https://127.0.0.1/{tpye}?t=hunter2, Did you mean {type}"
    })
    void aWrongUrlIsRefusedAndNotQuoted(String url, String reason) {
        assertRefused(() -> Webhook.to(url), reason);
    }

    @Test
    void aWrongSecretOrHeaderIsRefusedAndNotQuoted() {
        assertRefused(() -> webhook.secret("whsec_hunter2!"), "base64");
        assertRefused(() -> webhook.secret("hunter2"), "could be guessed");
        assertRefused(() -> webhook.header("Authorization: hunter2", ""), "colon");
        assertRefused(() -> webhook.header("X-Key", "hunter2\r\nMore: 1"), "not printable");
        assertRefused(() -> webhook.header("Webhook-Id", "hunter2"), "own to set");
        assertRefused(() -> Webhook.to("http://a:hunter2@127.0.0.1/").header("authorization", "b"), "given twice");
    }

    @Test
    void aWebhookNeedsASecretAndAType() {
        assertRefused(() -> webhook.listener("partner", "*"), "no secret");
        assertRefused(() -> webhook.secret(Sample.SECRET).listener("partner"), "sends nothing");
    }

    private static void assertRefused(ThrowingCallable call, String reason) {
        Throwable error = catchThrowable(call);
        assertThat(error).isInstanceOf(IllegalArgumentException.class).hasMessageContaining(reason);
        assertThat(Throwables.getStackTrace(error)).doesNotContain("hunter2");
    }
}
