package dev.waybill.internal.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.IncomingMessage;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpBindingTest {

    private static final InboxSettings INBOX = new InboxSettings("in", null, false, Map.of());

    @ParameterizedTest
    @CsvSource({"Host, shop", "Content-Type, text/plain", "Content-Type, application/cloudevents+json", "Ce-Id, 1"})
    void aRequestLosesItsCredentialsWhetherItIsReadOrSetAside(String name, String value) {
        IncomingMessage request = withHeaders(
                Map.of(name, value, "Authorization", "hunter2", "proxy-authorization", "hunter2", "COOKIE", "hunter2"));

        assertThat(HttpBinding.read(INBOX, request).headers()).doesNotContainValue("hunter2");
        IncomingMessage refused = HttpBinding.read(INBOX, request.withProblem("Too large."));
        assertThat(refused.headers()).containsOnlyKeys(name);
        assertThat(refused.problem()).isEqualTo("Too large.");
    }

    @Test
    void aBrokersMessageKeepsAHeaderOfSuchAName() {
        IncomingMessage message = withHeaders(Map.of("authorization", "granted"));

        assertThat(HttpBinding.read(INBOX, message)).isSameAs(message);
    }

    private static IncomingMessage withHeaders(Map<String, String> headers) {
        return IncomingMessage.of(Map.of(), headers, null, new byte[0]);
    }
}
