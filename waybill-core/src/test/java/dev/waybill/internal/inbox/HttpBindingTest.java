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

    @ParameterizedTest
    @CsvSource({
        "X-Api-Key, false",
        "apikey, false",
        "stripeApiKey, false",
        "http.authorization, false",
        "X-Auth-Token, false",
        "X_AUTH_TOKEN, false",
        "X-Gitlab-Token, false",
        "X-Amz-Security-Token, false",
        "Ocp-Apim-Subscription-Key, false",
        "X-Client-Secret, false",
        "Idempotency-Key, true",
        "Idempotency-Token, true",
        "X-Partition-Key, true",
        "X-Authorization-Id, true"
    })
    void credentialsGoByManyNames(String name, boolean kept) {
        IncomingMessage request = withHeaders(Map.of("Host", "shop", name, "hunter2"));

        assertThat(HttpBinding.read(INBOX, request).headers().containsKey(name)).isEqualTo(kept);
    }

    @Test
    void anAttributeOrAHeaderThatTheInboxReadsIsData() {
        InboxSettings inbox = new InboxSettings(
                "in", null, false, Map.of(Part.KEY, new Locator(Locator.Kind.HEADER, "x-access-key")));
        IncomingMessage read = HttpBinding.read(
                inbox, withHeaders(Map.of("Ce-Id", "1", "Ce-Authorization", "granted", "X-Access-Key", "k")));

        assertThat(read.headers()).containsEntry("X-Access-Key", "k");
        assertThat(read.attributes()).containsEntry("authorization", "granted");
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
