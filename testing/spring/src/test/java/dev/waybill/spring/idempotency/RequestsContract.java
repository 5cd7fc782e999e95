package dev.waybill.spring.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.TenantContext;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.spring.transactions.Server;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** One running application for all tests of a class. Each test has an account of its own, which is also its key. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RequestsContract {

    static final String REPLAYED = "Idempotent-Replayed";
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Server server;
    TestDatabase database;
    ConfigurableApplicationContext app;
    String account;

    /** Sets the tenant, the merchant and a request id. */
    static class Front implements WebMvcConfigurer, HandlerInterceptor {
        @Override
        public void addInterceptors(InterceptorRegistry registry) {
            registry.addInterceptor(this);
        }

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            TENANT.set(request.getHeader("Tenant"));
            request.setAttribute("merchant", request.getHeader("Authorization"));
            response.setHeader("Request-Id", UUID.randomUUID().toString());
            return true;
        }
    }

    RequestsContract(Server server) {
        this.server = server;
    }

    abstract App application();

    @BeforeAll
    void start() {
        database = server.newDatabase();
        database.execute("CREATE TABLE entry (id varchar(36) PRIMARY KEY, account varchar(40), note varchar(30))");
        app = application()
                .with(Feature.WEB)
                .sources(Api.class, Front.class, Page.Bank.class, Page.Payments.class)
                .bean(TenantContext.class, TenantContext.of(TENANT))
                .properties("waybill.max-payload-bytes=50000", "server.shutdown=immediate")
                .run();
    }

    @BeforeEach
    void openAccount() {
        account = UUID.randomUUID().toString();
    }

    @AfterAll
    void stop() {
        if (app != null) {
            app.close();
        }
        database.close();
    }

    @Test
    void aRepeatGetsTheSameAnswerAndOnlyFromItsOwnCallerAndTenant() throws Exception {
        HttpResponse<String> first = send(payment("/payments", 10));
        HttpResponse<String> repeat = send(payment("/payments", 10));

        assertThat(List.of(first, repeat)).map(HttpResponse::statusCode).containsOnly(201);
        assertThat(repeat.body()).isEqualTo(first.body()).startsWith("{\"id\":");
        for (String name : List.of("Location", "Content-Type")) {
            assertThat(repeat.headers().allValues(name))
                    .hasSize(1)
                    .isEqualTo(first.headers().allValues(name));
        }
        assertThat(repeat.headers().allValues("Request-Id"))
                .hasSize(1)
                .isNotEqualTo(first.headers().allValues("Request-Id"));
        assertThat(List.of(first, repeat)).map(RequestsContract::isReplayed).containsExactly(false, true);

        HttpResponse<String> reused = send(payment("/payments", 11));
        assertThat(reused.statusCode()).isEqualTo(422);
        assertThat(reused.headers().allValues("Content-Type")).containsExactly("application/problem+json");
        assertThat(status(payment("/payments?again", 10))).isEqualTo(422);
        assertThat(status(payment("/payments", 10).header("Idempotency-Key", "second")))
                .isEqualTo(400);
        assertThat(status(to("/payments", "{}").header("Authorization", login("ada"))))
                .isEqualTo(400);
        assertThat(status(to("/payments", "{}").header("Idempotency-Key", account)))
                .isEqualTo(403);
        assertThat(status(keyed("/scripted/" + account, "x".repeat(21)))).isEqualTo(413);
        assertThat(notes()).containsExactly("paid 10");

        assertThat(List.of(
                        send(payment("/payments", 10).setHeader("Authorization", login("bob"))),
                        send(payment("/payments", 10).header("Tenant", "acme"))))
                .map(HttpResponse::body)
                .doesNotContain(first.body());
        assertThat(notes()).hasSize(3);
    }

    @Test
    void nothingIsSentBeforeTheCommitAndMeanwhileARepeatIsRefused() throws Exception {
        CountDownLatch committing = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        AtomicBoolean sent = new AtomicBoolean(true);
        String large = "é".repeat(20_000);
        Api.SCRIPTS.put(account, response -> {
            response.addCookie(new Cookie("session", "secret"));
            response.setContentType("text/plain;charset=UTF-8");
            response.setContentLength(40_000);
            response.getWriter().write(large);
            response.getWriter().close();
            response.flushBuffer();
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    sent.set(response.isCommitted());
                    committing.countDown();
                    Wait.until(() -> release.getCount() == 0);
                }
            });
            return null;
        });

        CompletableFuture<HttpResponse<String>> first =
                client.sendAsync(scripted().build(), HttpResponse.BodyHandlers.ofString());
        try {
            Wait.on(committing);
            assertThat(status(scripted())).isEqualTo(409);
        } finally {
            release.countDown();
        }

        assertThat(sent).isFalse();
        assertThat(first.get().body()).isEqualTo(large);
        assertThat(first.get().headers().allValues("Set-Cookie")).containsExactly("session=secret");
        HttpResponse<String> repeat = send(scripted());
        assertThat(repeat.body()).isEqualTo(large);
        assertThat(repeat.headers().allValues("Set-Cookie")).isEmpty();
        assertThat(notes()).hasSize(1);
    }

    @Test
    void aFailureCommitsNothingAndLeavesTheKeyFree() throws Exception {
        HttpResponse<String> handled = run(response -> {
            response.setHeader("Location", "/undone");
            response.getOutputStream().print("half");
            throw new Api.Declined();
        });
        assertThat(handled.statusCode() + handled.body()).isEqualTo("402declined");
        assertThat(handled.headers().map()).containsKey("Request-Id").doesNotContainKey("Location");

        Map<String, Api.Script> failures = Map.of(
                "503 returned", response -> ResponseEntity.status(503).body("later"),
                "404 sent as an error",
                        response -> {
                            response.sendError(404);
                            return null;
                        },
                "409 after a service has thrown", response -> afterRefusal(409),
                "500 for a success after a service has thrown", response -> afterRefusal(201),
                "500 for a commit that fails",
                        response -> {
                            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                                @Override
                                public void beforeCommit(boolean readOnly) {
                                    throw new IllegalStateException("Not today.");
                                }
                            });
                            response.sendRedirect("/done");
                            return null;
                        },
                "500 for a large response", response -> "x".repeat(50_001),
                "500 for one whose error is caught",
                        response -> {
                            assertThatIllegalStateException()
                                    .isThrownBy(() -> response.getOutputStream().write(new byte[50_001]));
                            return null;
                        },
                "500 for a view", response -> new ModelAndView("redirect:/done"),
                "500 for a later answer", response -> (Callable<String>) () -> "later");
        for (Map.Entry<String, Api.Script> failure : failures.entrySet()) {
            assertThat(failure.getKey()).startsWith(run(failure.getValue()).statusCode() + " ");
            assertThat(notes()).as(failure.getKey()).isEmpty();
        }

        assertThat(run(response -> ResponseEntity.status(402).body("no funds")).statusCode())
                .isEqualTo(402);
        assertThat(run(response -> "funds").body()).isEqualTo("no funds");
        assertThat(notes()).hasSize(1);
    }

    @Test
    void formsAndUploadsAreComparedByTheirContent() throws Exception {
        String path = "/form/" + account;
        String type = "application/x-www-form-urlencoded";

        String answer = send(keyed(path, "note=a").header("Content-Type", type)).body();
        assertThat(send(keyed(path, "note=a").header("Content-Type", type)).body())
                .isEqualTo(answer);
        assertThat(status(keyed(path, "note=b").header("Content-Type", type))).isEqualTo(422);

        answer = send(upload("one", "b", "1")).body();
        assertThat(send(upload("two", "b", "1")).body()).isEqualTo(answer);
        assertThat(status(upload("one", "b", "2"))).isEqualTo(422);
        assertThat(status(upload("one", "c", "1"))).isEqualTo(422);

        send(to(path + "?note=keyless", ""));
        send(to(path + "?note=keyless", ""));
        assertThat(notes()).containsExactly("a", "b1", "keyless", "keyless");
    }

    HttpRequest.Builder keyed(String path, String body) {
        return to(path, body).header("Authorization", login("ada")).header("Idempotency-Key", account);
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    List<String> notes() {
        return database.rows("SELECT note FROM entry WHERE account = ? ORDER BY note", account);
    }

    static boolean isReplayed(HttpResponse<?> response) {
        return response.headers().firstValue(REPLAYED).isPresent();
    }

    private ResponseEntity<String> afterRefusal(int status) {
        assertThatIllegalStateException().isThrownBy(app.getBean(Journal.class)::refuse);
        return ResponseEntity.status(status).body("caught");
    }

    private HttpResponse<String> run(Api.Script script) throws IOException, InterruptedException {
        Api.SCRIPTS.put(account, script);
        return send(scripted());
    }

    private int status(HttpRequest.Builder request) throws IOException, InterruptedException {
        return send(request).statusCode();
    }

    private HttpRequest.Builder scripted() {
        return keyed("/scripted/" + account, "x".repeat(20)).header("Content-Type", "text/plain");
    }

    private HttpRequest.Builder payment(String path, int amount) {
        return keyed(path, "{\"account\": \"" + account + "\", \"amount\": " + amount + "}")
                .header("Content-Type", "application/json");
    }

    private HttpRequest.Builder upload(String boundary, String note, String file) {
        String body = """
                --%1$s
                Content-Disposition: form-data; name="note"

                %2$s
                --%1$s
                Content-Disposition: form-data; name="file"; filename="scan.txt"

                %3$s
                --%1$s--
                """.formatted(boundary, note, file).replace("\n", "\r\n");
        return keyed("/form/" + account, body)
                .setHeader("Idempotency-Key", "upload-" + account)
                .header("Content-Type", "multipart/form-data; boundary=" + boundary);
    }

    private HttpRequest.Builder to(String path, String body) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + App.port(app) + path))
                .timeout(Wait.DEADLINE)
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private static String login(String user) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":x").getBytes(UTF_8));
    }
}
