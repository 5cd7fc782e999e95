package dev.waybill.examples.ledger;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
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
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ResetMailTest {

    private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
    private static final String ADA = "ada@example.com";
    private static final String BOB = "bob@example.com";
    private static final Pattern LINK = Pattern.compile("https://ledger\\.example/reset\\?token=(\\S+)");

    private final PasswordResets resets = new PasswordResets("k".repeat(32).getBytes(US_ASCII));
    private TestDatabase database;
    private GreenMail server;
    private int port;
    private Waybill waybill;

    @BeforeEach
    void start() throws Exception {
        database = PostgresServer.shared().newDatabase();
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
        waybill = Ledger.builder(database.pool(12))
                .listener(ResetMail.listener(resets, smtp, URI.create("https://ledger.example/reset")))
                // So few that an outage would use them up, if it spent any.
                .retry(Retry.attempts(2).withDelays(Duration.ofMillis(10), Duration.ofMillis(10)))
                .start();
        waybill.inTransaction(tx -> Ledger.createTables(tx.connection()));
    }

    @AfterEach
    void stop() {
        if (database != null) {
            waybill.close();
            server.stop();
            database.close();
        }
    }

    @Test
    void theMailArrivesWithALinkThatWorksOnce() throws Exception {
        String eventId = request(ADA);
        String token = awaitToken(eventId, ADA);

        assertThat(mailTo(ADA).getMessageID()).matches("<[0-9a-f-]{36}@ledger\\.example>");
        long position =
                waybill.operations().trace(eventId).events().get(0).event().position();
        String payload =
                new String(waybill.operations().event(position).orElseThrow().payload(), US_ASCII);
        assertThat(payload + database.rows("SELECT * FROM password_reset"))
                .doesNotContain(token.substring(token.indexOf('.') + 1));
        assertThat(redeem(token)).contains(ADA);
        assertThat(redeem(token)).isEmpty();
    }

    @Test
    void usingALinkEndsTheOthersForItsAddressOnly() throws Exception {
        String first = awaitToken(request(ADA), ADA);
        server.purgeEmailFromAllMailboxes();
        String second = awaitToken(request(ADA), ADA);
        String bobs = awaitToken(request(BOB), BOB);

        assertThat(redeem(second)).contains(ADA);
        assertThat(redeem(first)).isEmpty();
        assertThat(redeem(bobs)).contains(BOB);
    }

    @Test
    void falseAndOldTokensAreRefused() throws Exception {
        String token = awaitToken(request(ADA), ADA);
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
        awaitToken(request(BOB), BOB);

        assertThat(waybill.operations().status().head()).isEqualTo(1);
        assertThat(server.getReceivedMessages()).hasSize(1);
        assertThat(database.rows("SELECT email FROM password_reset")).containsExactly(BOB);
    }

    @Test
    void anOutageSpendsNoAttemptAndTheMailFollowsIt() throws Exception {
        server.stop();
        String eventId = request(ADA);

        Set<Instant> probes = new HashSet<>();
        Wait.until(() -> {
            Trace.Fate fate = fate(eventId);
            assertThat(fate.state()).isNotEqualTo(Trace.State.FAILED);
            if (fate.state() == Trace.State.RETRYING) {
                assertThat(fate.error()).contains("Cannot connect to the mail server.");
                assertThat(fate.attempts()).isZero();
                probes.add(fate.at());
            }
            return probes.size() >= 3;
        });
        startServer();

        assertThat(redeem(awaitToken(eventId, ADA))).contains(ADA);
    }

    @Test
    void anEventOlderThanItsLinkExpiresUnsent() {
        String eventId =
                waybill.fromTransaction(tx -> tx.publish(NewEvent.of(new PasswordResetRequested(UUID.randomUUID(), ADA))
                        .withTime(Instant.now().minus(Duration.ofMinutes(16)))));

        awaitState(eventId, Trace.State.EXPIRED);
        assertThat(server.getReceivedMessages()).isEmpty();
    }

    @Test
    void aRecipientRefusedForGoodFailsAtOnceAndHoldsNothingBack() throws Exception {
        String eventId = requestAndRefuse("550 No such user");

        awaitState(eventId, Trace.State.FAILED);
        assertThat(fate(eventId).attempts()).isEqualTo(1);
        assertThat(fate(eventId).error()).contains("refuses ada@example.com for good");
        startServer();
        awaitToken(request(ADA), ADA);
    }

    @Test
    void aRecipientRefusedForNowIsTriedAgain() throws Exception {
        String eventId = requestAndRefuse("451 Try again later");
        startServer();

        awaitToken(eventId, ADA);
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
    private String requestAndRefuse(String refusal) throws IOException, SQLException {
        server.stop();
        try (ServerSocket listening = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            listening.setSoTimeout((int) Wait.DEADLINE.toMillis());
            String eventId = request(ADA);
            try (Socket client = listening.accept()) {
                client.setSoTimeout((int) Wait.DEADLINE.toMillis());
                BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
                client.getOutputStream().write("220 Ready\r\n".getBytes(US_ASCII));
                for (String line = in.readLine(); line != null && !line.equals("QUIT"); line = in.readLine()) {
                    String reply = line.startsWith("RCPT") ? refusal : "250 OK";
                    client.getOutputStream().write((reply + "\r\n").getBytes(US_ASCII));
                }
            }
            return eventId;
        }
    }

    private String request(String email) throws SQLException {
        return waybill.fromTransaction(tx -> resets.request(tx, email));
    }

    private Optional<String> redeem(String token) throws SQLException {
        return waybill.fromTransaction(tx -> resets.redeem(tx.connection(), token));
    }

    private String awaitToken(String eventId, String email) throws Exception {
        awaitState(eventId, Trace.State.APPLIED);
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

    private void awaitState(String eventId, Trace.State state) {
        Wait.untilAsserted(() -> assertThat(fate(eventId).state()).isEqualTo(state));
    }

    private Trace.Fate fate(String eventId) {
        return waybill.operations().trace(eventId).events().get(0).fates().stream()
                .filter(fate -> fate.subscription().equals(ResetMail.LISTENER))
                .findFirst()
                .orElseThrow();
    }
}
