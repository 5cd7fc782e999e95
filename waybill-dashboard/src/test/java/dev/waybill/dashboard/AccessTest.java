package dev.waybill.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.testing.PostgresServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who is let in, and which requests may change things. No test here may leave a change on record. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AccessTest {
    private static final String PASSWORD = "correct horse battery";
    private static final String ELSEWHERE = "192.0.2.7";

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    private final Dashboard open = Dashboard.builder().build(shop.operations);

    @AfterEach
    void nothingWasChanged() {
        assertThat(shop.record()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            127.0.0.1,       localhost:8470,         200
            127.0.0.1,       127.0.0.1,              200
            0:0:0:0:0:0:0:1, [::1]:8470,             200
            192.0.2.7,       localhost:8470,         403
            127.0.0.1,       shop.example,           403
            127.0.0.1,       localhost.shop.example, 403
            127.0.0.1,       127.0.0.1.shop.example, 403
            127.0.0.1,       ,                       403
            """)
    void withoutAPasswordOnlyThisMachineUnderItsOwnName(String address, String host, int status) {
        for (String page : List.of("", "api/status")) {
            Call.Answer answer = Call.get(page).from(address).with("Host", host).to(open);
            assertThat(answer.status()).isEqualTo(status);
            assertThat(answer.text().contains("ledger")).isEqualTo(status == 200);
        }
    }

    @Test
    void aProxyOnThisMachineDoesNotMakeItsCallersLocal() {
        assertThat(Call.get("").with("X-Forwarded-For", ELSEWHERE).to(open).status())
                .isEqualTo(403);
    }

    @Test
    void theServersUserComesInFromAnywhereUnderTheNamedHosts() {
        Dashboard named = Dashboard.builder().host("Ops.example").build(shop.operations);
        Call call = Call.get("").from(ELSEWHERE).as("ada");

        assertThat(call.with("Host", "ops.example:443").to(named).status()).isEqualTo(200);
        assertThat(call.with("Host", "shop.example").to(named).status()).isEqualTo(403);
        assertThat(call.to(open).status()).isEqualTo(200);
    }

    @Test
    void aPasswordIsAskedOfEveryone() {
        Dashboard guarded = Dashboard.builder().password(PASSWORD + "\r\n").build(shop.operations);

        for (Call call : List.of(
                Call.get(""),
                Call.get("").as("a customer"),
                Call.get("payload?position=1"),
                Call.get("api/status"),
                Call.get("api/status").with("Authorization", "Bearer " + PASSWORD + "!"),
                Call.get("api/status").with("Authorization", "Basic ???"),
                Call.post("api/pause", "{'all':true}"))) {
            Call.Answer answer = call.to(guarded);
            assertThat(answer.status()).isEqualTo(401);
            assertThat(answer.text()).doesNotContain("ledger");
        }
        assertThat(Call.get("api/status")
                        .from(ELSEWHERE)
                        .with("Authorization", "Bearer " + PASSWORD)
                        .to(guarded)
                        .text())
                .contains("ledger");
    }

    @Test
    void aFormNeedsItsTokenAndItsOwnOrigin() {
        Call.Answer page = Call.get("pause?all=true").to(open);
        String cookie = page.header("Set-Cookie").get(0).replaceFirst(";.*", "");
        String token =
                page.text().replaceFirst("(?s).*name=\"waybill-token\" value=\"([^\"]+)\".*", "waybill-token=$1");

        assertThat(List.of(
                        Call.form("pause?all=true", ""),
                        Call.form("pause?all=true", token),
                        Call.form("pause?all=true", "waybill-token=other").with("Cookie", cookie),
                        Call.form("pause?all=true", token)
                                .with("Cookie", cookie)
                                .with("Sec-Fetch-Site", "same-site"),
                        Call.form("pause?all=true", token)
                                .with("Cookie", cookie)
                                .with("Origin", "http://localhost:1"),
                        Call.form("pause?all=true", token)
                                .with("Cookie", cookie)
                                .with("Origin", "null"),
                        Call.form("pause?all=true", token)
                                .with("Cookie", cookie)
                                .with("Host", "shop.example"),
                        Call.post("api/pause", "{'all':true}").with("Origin", "https://shop.example")))
                .allSatisfy(call -> assertThat(call.to(open).status()).isEqualTo(403));
        // Nothing is paused, so this one gets through and leaves no record.
        assertThat(Call.form("resume?all=true", token)
                        .with("Cookie", cookie)
                        .with("Origin", "http://localhost:8470")
                        .to(open)
                        .status())
                .isEqualTo(303);
    }

    @Test
    void onlyAPostOfTheRightTypeChangesAnything() {
        assertThat(Call.get("api/pause?all=true").to(open).json().path("count").asInt())
                .isEqualTo(1);
        assertThat(new Call("PUT", "api/pause?all=true", "").to(open).status()).isEqualTo(405);
        assertThat(Call.form("api/pause", "all=true").to(open).status()).isEqualTo(415);
    }

    @Test
    void readOnlyOffersNoChangeAndMakesNone() {
        Dashboard readOnly = Dashboard.builder().readOnly().build(shop.operations);

        assertThat(Call.get("").to(open).text()).contains("Pause all");
        assertThat(Call.get("").to(readOnly).text()).contains("Read-only").doesNotContain("Pause all");
        assertThat(Call.post("api/pause", "{'all':true}").to(readOnly).status()).isEqualTo(403);
        // The cookie is "t" in Base64.
        assertThat(Call.form("pause?all=true", "waybill-token=t")
                        .with("Cookie", "waybill_token=dA")
                        .to(readOnly)
                        .text())
                .contains("The dashboard is read-only");
    }

    @Test
    void everyAnswerHasThePolicy() {
        for (String page : List.of("", "waybill.js", "api/status", "no/such/page", "find?q=", "event?id=%")) {
            assertThat(Call.get(page).to(open).header("Content-Security-Policy"))
                    .singleElement()
                    .asString()
                    .startsWith("default-src 'none'")
                    .contains("frame-ancestors 'none'")
                    .doesNotContain("unsafe");
        }
    }

    @Test
    void weakOrMalformedSettingsAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Dashboard.builder().password("hunter2      "))
                .withMessageContaining("at least 12");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Dashboard.builder().host("https://ops.example"))
                .withMessageContaining("without a scheme");
    }
}
