package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.stripe.exception.SignatureVerificationException;
import com.stripe.net.Webhook.Signature;
import com.stripe.net.Webhook.Util;
import dev.waybill.IncomingMessage;
import dev.waybill.testing.Hmac;
import dev.waybill.testing.ParserCheck;
import dev.waybill.webhook.WebhookVerifier.Hash;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Senders that do not use the headers of Standard Webhooks. */
class SendersTest {

    private static final String SECRET = "whsec_0123456789abcdefghijklmnopqrstuv";
    private static final String OLD_SECRET = "whsec_vutsrqponmlkjihgfedcba9876543210";
    private static final long NOW = 1731705121;
    private static final Clock CLOCK = Clock.fixed(Instant.ofEpochSecond(NOW), ZoneOffset.UTC);
    private static final String PAID = """
            {"data": {"object": {"id": "in_1", "type": "other", "name": "Zoë"}},
             "id": "evt_1", "created": 1731700000, "type": "invoice.paid"}""";

    private final WebhookVerifier stripe = WebhookVerifier.stripe(SECRET).withClock(CLOCK);
    private final WebhookVerifier github = WebhookVerifier.github(SECRET);

    /** T is the time, which is so many seconds ago. GOOD and OLD are signatures by two secrets. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t=T,v1=GOOD         |   0 | 200
            v1=GOOD,t=T,v0=OLD  |   0 | 200
            t=T,v1=OLD,v1=GOOD  |   0 | 200
            t=T,v1=GOOD,v1=OLD  |   0 | 200
            t=T,v1=GOOD         | 300 | 200
            t=T,v1=GOOD         | 301 | 401
            t=T,v1=OLD          |   0 | 401
            t=T,v1=OLD,v0=GOOD  |   0 | 401
            t=T0,v1=GOOD        |   0 | 401
            t=T,v1=GOOD0        |   0 | 401
            t=T,v0=GOOD         |   0 | 400
            v1=GOOD             |   0 | 400
            t=-T,v1=GOOD        |   0 | 400
            """)
    void agreesWithStripesLibrary(String form, int age, int status) throws Exception {
        String signed = (NOW - age) + "." + PAID;
        String header = form.replace("T", "" + (NOW - age))
                .replace("GOOD", Util.computeHmacSha256(SECRET, signed))
                .replace("OLD", Util.computeHmacSha256(OLD_SECRET, signed));

        assertThat(fromStripe(stripe, header, PAID).status()).isEqualTo(status);
        assertThat(stripesLibraryAccepts(header)).isEqualTo(status == 200);
    }

    @Test
    void stripesTimeCannotBeInTheFutureOrGivenTwice() {
        assertThat(fromStripe(stripe, stripeHeader(NOW + 301, PAID), PAID).status())
                .isEqualTo(401);
        assertThat(fromStripe(stripe, stripeHeader(NOW - 900, PAID) + ",t=" + NOW, PAID)
                        .status())
                .isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource({"1731700000, 1731700000", "'\"2024-11-15T19:46:40.000Z\"', 2024-11-15T19:46:40.000Z"})
    void stripesEventIsReadFromTheTopOfItsBody(String created, String time) {
        String body = PAID.replace("1731700000", created);

        assertThat(fromStripe(stripe, stripeHeader(NOW, body), body).message().attributes())
                .isEqualTo(Map.of("id", "evt_1", "type", "stripe.invoice.paid", "time", time));
    }

    /** From the page on verifying by hand in Svix's documentation. */
    @Test
    void svixsPublishedVectorIsGenuine() {
        WebhookVerifier svix =
                WebhookVerifier.svix("whsec_plJ3nmyCDGBKInavdOK15jsl").withClock(CLOCK);
        byte[] body = "{\"event_type\":\"ping\",\"data\":{\"success\":true}}".getBytes(UTF_8);
        Map<String, String> headers = new HashMap<>(Map.of(
                "svix-id", "msg_loFOjxBNrRLzqYUf",
                "svix-timestamp", "" + NOW,
                "svix-signature", "v1,rAvfW3dJ/X/qxhsaXPOyyCGmRKsaKWcsNccKXlIktD0=",
                "webhook-id", "unsigned"));

        assertThat(svix.verify(headers, body).message().attributes()).isEqualTo(Map.of("id", "msg_loFOjxBNrRLzqYUf"));
        headers.put("svix-id", "another");
        assertThat(svix.verify(headers, body).status()).isEqualTo(401);
    }

    /** From the page on validating deliveries in GitHub's documentation. */
    @Test
    void githubsPublishedVectorIsGenuine() {
        WebhookVerifier verifier = WebhookVerifier.github("It's a Secret to Everybody");
        String signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
        byte[] body = "Hello, World!".getBytes(UTF_8);

        assertThat(verifier.verify(Map.of("X-Hub-Signature-256", signature), body)
                        .message()
                        .attributes())
                .containsEntry("id", "dffd6021bb2bd5b0af676290809ec3a53191dd81c7f70a4b28688a362182986f");
        assertThat(verifier.verify(Map.of("X-Hub-Signature", signature), body).status())
                .isEqualTo(400);
    }

    /** Test case 4 of RFC 2202 and of RFC 4231. */
    @ParameterizedTest
    @CsvSource({
        "SHA1, 4c9007f4026250c6bc8414f9bf50c86c2d7235da",
        "SHA256, 82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b",
        "SHA512, b0ba465637458c6990e5a8c5f61d4af7e576d97ff94b872de76f8050361ee3db"
                + "a91ca5c11aa25eb4d679275cc5788063a5f19741120c4f2de2adebeb10a298dd"
    })
    void thePublishedHmacIsGenuineInEachSpellingAndOnlyWhole(Hash hash, String hex) {
        String key = IntStream.rangeClosed(1, 25).mapToObj(Character::toString).collect(Collectors.joining());
        WebhookVerifier verifier = WebhookVerifier.hmac("X-Signature", hash, key);
        byte[] body = new byte[50];
        Arrays.fill(body, (byte) 0xCD);
        String base64 = Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
        String prefix = hash.name().toLowerCase(Locale.ROOT) + "=";

        assertThat(List.of(hex, hex.toUpperCase(Locale.ROOT), prefix + hex, base64, prefix + base64))
                .extracting(given ->
                        verifier.verify(Map.of("x-signature", given), body).status())
                .containsOnly(200);
        assertThat(List.of(hex.substring(0, 32), hex + "00", prefix, "md5=" + hex, base64.toLowerCase(Locale.ROOT)))
                .extracting(given ->
                        verifier.verify(Map.of("x-signature", given), body).status())
                .containsOnly(401);
    }

    @Test
    void neitherOtherHeadersNorAnotherSecretMakeAnotherMessageAndAnotherBodyIsRefused() {
        Map<WebhookVerifier, String> signatureHeaders = Map.of(
                stripe,
                "Stripe-Signature",
                github,
                "X-Hub-Signature-256",
                WebhookVerifier.hmac("X-Signature", Hash.SHA256, SECRET),
                "X-Signature");
        byte[] body = PAID.getBytes(UTF_8);
        signatureHeaders.forEach((verifier, name) -> {
            boolean timed = name.startsWith("Stripe");
            Map<String, String> first = Map.of(name, timed ? stripeHeader(NOW, PAID) : Hmac.sha256(SECRET, PAID));
            Map<String, String> replay = new HashMap<>();
            replay.put(
                    name,
                    timed
                            ? "t=" + NOW + ",v1=" + Hmac.sha256(OLD_SECRET, NOW + "." + PAID)
                            : Hmac.sha256(OLD_SECRET, PAID));
            List.of("X-GitHub-Delivery", "X-GitHub-Event", "webhook-id", "ce-id", "ce-type", "ce-tenantid")
                    .forEach(unsigned -> replay.put(unsigned, "forged"));
            replay.put("Content-Type", "application/cloudevents+json");
            IncomingMessage original = verifier.verify(first, body).message();

            assertThat(original.headers()).isEmpty();
            assertThat(verifier.verify(replay, body).status()).isEqualTo(401);
            assertThat(verifier.withSecret(OLD_SECRET).verify(replay, body).message())
                    .usingRecursiveComparison()
                    .isEqualTo(original);
            assertThat(verifier.withSecret(OLD_SECRET).verify(first, body).status())
                    .isEqualTo(200);
            assertThat(verifier.verify(first, (PAID + " ").getBytes(UTF_8)).status())
                    .isEqualTo(401);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"action": "opened", "pull_request": {}, "number": 1}           | github.pull_request.opened
            {"action": "created", "pull_request": {}, "comment": {}}        | github.pull_request_review_comment.created
            {"action": "created", "issue": {"pull_request": {}}, "comment": {}} | github.issue_comment.created
            {"ref": "main", "pusher": {}}                                   | github.push
            {"ref_type": "tag", "pusher_type": "user", "master_branch": "a"} | github.create
            {"ref_type": "tag", "pusher_type": "user"}                      | github.delete
            {"action": "deleted", "starred_at": null}                       | github.star.deleted
            {"action": "created", "installation": {"app_id": 1}}            | github.installation.created
            {"action": "created", "installation": {"id": 1}, "label": {}}   | github.other.created
            {"action": "any text *", "client_payload": {"pusher": {}}}      | github.repository_dispatch
            [1]                                                             | github.other
            """)
    void githubsTypeComesFromTheBody(String body, String type) {
        assertThat(fromGitHub(body).attributes()).containsEntry("type", type);
    }

    @Test
    void githubsTimeIsTheLatestThatGitHubWrote() {
        String body = """
                {"repository": {"created_at": 1000000000, "pushed_at": %d},
                 "issue": {"updated_at": "2024-11-15T12:00:00-04:00", "created_at": "soon", "due_on": "2099-01-01T00:00:00Z"},
                 "client_payload": {"created_at": "2099-01-01T00:00:00Z"}}""";

        assertThat(fromGitHub(body.formatted(1)).attributes()).containsEntry("time", "2024-11-15T16:00:00Z");
        assertThat(fromGitHub(body.formatted(NOW)).attributes()).containsEntry("time", "2024-11-15T21:12:01Z");
        assertThat(fromGitHub("{}").attributes()).doesNotContainKey("time");
    }

    @Test
    void githubsFormIsTheSameEventAsItsJson() {
        String json = "{\"zen\": \"1 + 1 & Zoë = 100%\"}";

        assertThat(fromGitHub("payload=" + URLEncoder.encode(json, UTF_8)))
                .usingRecursiveComparison()
                .isEqualTo(fromGitHub(json));
    }

    @Test
    void damagedHeadersNeverPassAndSignedBodiesAlwaysDo() throws Exception {
        ParserCheck.answering(text ->
                        assertThat(fromStripe(stripe, text, "{}").status()).isIn(400, 401))
                .survivesDamageTo(stripeHeader(NOW, PAID) + ",v0=00");
        ParserCheck.answering(text -> {
                    assertThat(fromGitHub(text)).isNotNull();
                    assertThat(fromStripe(stripe, stripeHeader(NOW, text), text).status())
                            .isEqualTo(200);
                })
                .survivesDamageTo(
                        "{\"id\":\"e\",\"created\":1,\"action\":\"a\",\"issue\":{\"pushed_at\":1731705121}}",
                        "payload=%7B%22zen%22%3A1%7D");
    }

    @Test
    void aSettingThatCannotWorkIsRefusedWithoutItsSecret() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> stripe.withSecret("sk_test_hunter2hunter2hunter2"))
                .withMessageContaining("not an API key")
                .withMessageNotContaining("hunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WebhookVerifier.github("hunter2"))
                .withMessageContaining("could be guessed")
                .withMessageNotContaining("hunter2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> github.withTolerance(Duration.ofMinutes(1)))
                .withMessageContaining("signs no timestamp");
    }

    private static boolean stripesLibraryAccepts(String header) {
        try {
            return Signature.verifyHeader(PAID, header, SECRET, 300, CLOCK);
        } catch (SignatureVerificationException refused) {
            return false;
        }
    }

    private static String stripeHeader(long time, String body) {
        return "t=" + time + ",v1=" + Hmac.sha256(SECRET, time + "." + body);
    }

    private static Verdict fromStripe(WebhookVerifier verifier, String header, String body) {
        return verifier.verify(Map.of("stripe-signature", header), body.getBytes(UTF_8));
    }

    private IncomingMessage fromGitHub(String body) {
        return github.verify(Map.of("X-Hub-Signature-256", "sha256=" + Hmac.sha256(SECRET, body)), body.getBytes(UTF_8))
                .message();
    }
}
