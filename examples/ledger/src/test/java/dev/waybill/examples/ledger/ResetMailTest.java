package dev.waybill.examples.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.waybill.FailedEvent;
import dev.waybill.Retry;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.testkit.WaybillExtension;
import jakarta.mail.internet.MimeMessage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResetMailTest {

    private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
    private static final String ADA = "ada@example.com";
    private static final String BOB = "bob@example.com";
    private static final Pattern LINK = Pattern.compile("https://ledger\\.example/reset\\?token=(\\S+)");

    private final PasswordResets resets = new PasswordResets("k".repeat(32).getBytes(US_ASCII));

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @RegisterExtension
    final WaybillExtension kit = WaybillExtension.of(this::withMailServer);

    @AutoClose("stop")
    private GreenMail server;

    private int port;
    private Waybill waybill;

    private WaybillBuilder withMailServer() {
        startServer();
        Smtp smtp = new Smtp(
                "accounts@ledger.example",
                Map.of(
                        "mail.smtp.host",
                        HOST,
                        "mail.smtp.port",
                        String.valueOf(port),
                        "mail.smtp.starttls.required",
                        "false"),
                null);
        return Ledger.builder(database.pool(1))
                .listener(ResetMail.listener(resets, smtp, URI.create("https://ledger.example/reset")))
                // So few that an outage would use them up, if it spent any.
                .retry(Retry.attempts(2));
    }

    @BeforeEach
    void createTables() throws Exception {
        waybill = kit.waybill();
        waybill.inTransaction(tx -> Ledger.createTables(tx.connection()));
    }

    @Test
    void theMailArrivesWithALinkThatWorksOnce() throws Exception {
        String eventId = request(ADA);
        String token = deliveredToken(eventId, ADA);

        assertThat(mailTo(ADA).getMessageID()).matches("<[0-9a-f-]{36}@ledger\\.example>");
        String payload = kit.published("*", String.class).get(0).payload();
        assertThat(payload + database.rows("SELECT * FROM password_reset"))
                .doesNotContain(token.substring(token.indexOf('.') + 1));
        assertThat(redeem(token)).contains(ADA);
        assertThat(redeem(token)).isEmpty();
    }

    @Test
    void usingALinkEndsTheOthersForItsAddressOnly() throws Exception {
        String first = deliveredToken(request(ADA), ADA);
        server.purgeEmailFromAllMailboxes();
        String second = deliveredToken(request(ADA), ADA);
        String bobs = deliveredToken(request(BOB), BOB);

        assertThat(redeem(second)).contains(ADA);
        assertThat(redeem(first)).isEmpty();
        assertThat(redeem(bobs)).contains(BOB);
    }

    @Test
    void falseAndOldTokensAreRefused() throws Exception {
        String token = deliveredToken(request(ADA), ADA);
        UUID id = UUID.fromString(database.rows("SELECT id FROM password_reset").get(0));

        for (String other : List.of("", ".", id.toString(), new PasswordResets(new byte[32]).token(id))) {
            assertThat(redeem(other)).isEmpty();
        }
        database.execute("UPDATE password_reset SET requested_at = now() - interval '16 minutes'");
        assertThat(redeem(token)).isEmpty();
        database.execute("UPDATE password_reset SET requested_at = now() - interval '10 minutes'");
        assertThat(redeem(token)).contains(ADA);
    }

    @Test
    void aRequestThatRollsBackSendsNoMail() throws Exception {
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    resets.request(tx, ADA);
                    throw new IllegalStateException("Rolled back.");
                }))
                .hasMessage("Rolled back.");
        deliveredToken(request(BOB), BOB);

        assertThat(kit.assertPublished(PasswordResetRequested.class).payload().email())
                .isEqualTo(BOB);
        assertThat(server.getReceivedMessages()).hasSize(1);
        assertThat(database.rows("SELECT email FROM password_reset")).containsExactly(BOB);
    }

    @Test
    void anOutageSpendsNoAttemptAndTheMailFollowsIt() throws Exception {
        server.stop();
        String eventId = request(ADA);

        kit.allowFailures().skipAhead(Duration.ofMinutes(5));
        assertThat(fate(eventId).error()).contains("Cannot connect to the mail server.");
        assertThat(fate(eventId).attempts()).isZero();

        startServer();

        kit.skipToRetries();
        assertThat(redeem(deliveredToken(eventId, ADA))).contains(ADA);
    }

    @Test
    void aMailThatIsSentAgainHasTheSameIdAndLink() throws Exception {
        request(ADA);

        kit.repeatDeliveries().deliver();

        MimeMessage[] mails = server.getReceivedMessages();
        assertThat(mails).hasSize(2);
        assertThat(mails[1].getMessageID()).isEqualTo(mails[0].getMessageID());
        assertThat(mails[1].getContent()).isEqualTo(mails[0].getContent());
    }

    @Test
    void anEventOlderThanItsLinkExpiresUnsent() throws Exception {
        server.stop();
        String eventId = request(ADA);
        kit.allowFailures().skipAhead(PasswordResets.VALID_FOR.plusMinutes(1));

        startServer();
        kit.skipAhead(Duration.ofMinutes(1));

        assertThat(fate(eventId).state()).isEqualTo(Trace.State.EXPIRED);
        assertThat(server.getReceivedMessages()).isEmpty();
    }

    @Test
    void aRecipientRefusedForGoodFailsAtOnceAndHoldsNothingBack() throws Exception {
        requestAndRefuse("550 No such user");

        FailedEvent failed = kit.assertFailed(ResetMail.LISTENER);
        assertThat(failed.attempts()).isEqualTo(1);
        assertThat(failed.error()).contains("refuses ada@example.com for good");

        startServer();
        deliveredToken(request(ADA), ADA);
    }

    @Test
    void aRecipientRefusedForNowIsTriedAgain() throws Exception {
        String eventId = requestAndRefuse("451 Try again later");
        startServer();

        kit.skipToRetries();
        deliveredToken(eventId, ADA);
    }

    @Test
    void anAddressCannotAddHeadersOrRecipients() {
        for (String bad : List.of(
                ADA + "\r\nBcc: " + BOB,
                ADA + "\n",
                "\"a\r\n b\"@example.com",
                ADA + "," + BOB,
                "all:" + ADA + ";",
                "Ada <" + BOB + ">",
                "ada@example..com",
                "")) {
            assertThatThrownBy(() -> request(bad)).hasMessage("That is not one plain mail address.");
        }
    }

    /** On a free port at first, and on the same one afterwards. */
    private void startServer() {
        ServerSetup setup = new ServerSetup(port, HOST, ServerSetup.PROTOCOL_SMTP);
        setup.setServerStartupTimeout(Wait.DEADLINE.toMillis());
        server = new GreenMail(setup);
        server.start();
        port = server.getSmtp().getPort();
    }

    /** GreenMail accepts every recipient, so this takes its place for one connection. */
    private String requestAndRefuse(String refusal) throws Exception {
        server.stop();
        try (ServerSocket listening = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            FutureTask<?> refusing = new FutureTask<>(() -> refuseOnce(listening, refusal));
            new Thread(refusing).start();
            String eventId = request(ADA);
            kit.allowFailures().deliver();
            refusing.get(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS);
            return eventId;
        }
    }

    private static Void refuseOnce(ServerSocket listening, String refusal) throws IOException {
        try (Socket client = listening.accept()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            client.getOutputStream().write("220 Ready\r\n".getBytes(US_ASCII));
            for (String line = in.readLine(); line != null && !line.equals("QUIT"); line = in.readLine()) {
                String reply = line.startsWith("RCPT") ? refusal : "250 OK";
                client.getOutputStream().write((reply + "\r\n").getBytes(US_ASCII));
            }
        }
        return null;
    }

    private String request(String email) throws SQLException {
        return waybill.fromTransaction(tx -> resets.request(tx, email));
    }

    private Optional<String> redeem(String token) throws SQLException {
        return waybill.fromTransaction(tx -> resets.redeem(tx.connection(), token));
    }

    private String deliveredToken(String eventId, String email) throws Exception {
        kit.deliver();
        assertThat(fate(eventId).state()).isEqualTo(Trace.State.APPLIED);
        Matcher link = LINK.matcher((String) mailTo(email).getContent());
        assertThat(link.find()).isTrue();
        return link.group(1);
    }

    private MimeMessage mailTo(String email) {
        List<MimeMessage> mails = server.findReceivedMessages(
                        user -> user.getEmail().equals(email), mail -> true)
                .toList();
        assertThat(mails).hasSize(1);
        return mails.get(0);
    }

    private Trace.Fate fate(String eventId) {
        return waybill.operations().trace(eventId).events().get(0).fates().stream()
                .filter(fate -> fate.subscription().equals(ResetMail.LISTENER))
                .findFirst()
                .orElseThrow();
    }
}
