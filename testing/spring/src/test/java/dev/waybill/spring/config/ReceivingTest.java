package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.Hmac;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.SlowPost;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import jakarta.servlet.Filter;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** The manual's properties, under a context path, behind Spring Security with its CSRF protection on. */
class ReceivingTest {

    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final List<String> received = new CopyOnWriteArrayList<>();
    private static TestDatabase database;
    private static ConfigurableApplicationContext shop;

    static class Guarded {

        @Bean
        SecurityFilterChain security(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(rules -> rules.requestMatchers("/hooks/**")
                            .permitAll()
                            .anyRequest()
                            .authenticated())
                    .csrf(csrf -> csrf.ignoringRequestMatchers("/hooks/old"))
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        FilterRegistrationBean<Filter> forwardsAnOldPath() {
            FilterRegistrationBean<Filter> forward = new FilterRegistrationBean<>((request, response, chain) ->
                    request.getRequestDispatcher("/hooks/stripe").forward(request, response));
            forward.addUrlPatterns("/hooks/old");
            return forward;
        }

        /** Uses up a form's body, as a filter for locales or tenants does. */
        @Bean
        Filter readsAParameter() {
            return (request, response, chain) -> {
                request.getParameter("lang");
                chain.doFilter(request, response);
            };
        }
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        String example =
                Files.readString(Path.of("../../../docs/receiving-webhooks.md")).split("```(yaml)?\n", -1)[1];
        database = PostgresServer.shared().newDatabase();
        shop = App.on(database, Guarded.class)
                .with(Feature.WEB, Feature.SECURITY)
                .properties(
                        "spring.config.import=file:" + Files.writeString(folder.resolve("manual.yaml"), example),
                        "STRIPE_SECRET=" + SECRET,
                        "server.servlet.context-path=/shop",
                        "waybill.inboxes.github.webhook.path=/hooks/github",
                        "waybill.inboxes.github.webhook.sender=github",
                        "waybill.inboxes.github.webhook.secret=" + SECRET,
                        "waybill.inboxes.github.webhook.max-body-bytes=1000",
                        "waybill.inboxes.bank.webhook.path=/private/bank",
                        "waybill.inboxes.bank.webhook.sender=hmac",
                        "waybill.inboxes.bank.webhook.header=X-Signature",
                        "waybill.inboxes.bank.webhook.secret=" + SECRET,
                        "waybill.inboxes.bank.type.constant=bank.booked",
                        "spring.security.user.password={noop}x")
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.listener(
                                "all",
                                "*",
                                (event, tx) -> received.add(event.type() + " " + new String(event.payload(), UTF_8))))
                .run();
    }

    @AfterAll
    static void stop() {
        shop.close();
        database.close();
    }

    @Test
    void aSignatureStandsInForTheCsrfToken() throws Exception {
        String paid = "{\"id\": \"evt_1\", \"type\": \"invoice.paid\"}";

        assertThat(post("/hooks/stripe", paid, "Stripe-Signature", Hmac.stripe(SECRET, "{}")))
                .isEqualTo("401 Stripe-Signature does not match.");
        assertThat(post("/hooks/stripe", paid, "Stripe-Signature", Hmac.stripe(SECRET, paid)))
                .isEqualTo("200 Stored.");

        Wait.until(() -> received.contains("stripe.invoice.paid " + paid));
    }

    @Test
    void aFormIsVerifiedBeforeAnyFilterHasUsedItUp() throws Exception {
        String json = "{\"zen\": \"Zoë\"}";
        String form = "payload=" + URLEncoder.encode(json, UTF_8);

        assertThat(post(
                        "/hooks/github",
                        form,
                        "Content-Type",
                        "application/x-www-form-urlencoded",
                        "X-Hub-Signature-256",
                        "sha256=" + Hmac.sha256(SECRET, form)))
                .isEqualTo("200 Stored.");

        Wait.until(() -> received.contains("github.ping " + json));
    }

    @Test
    void aRequestThatTheApplicationForwardsIsVerifiedToo() throws Exception {
        String paid = "{\"id\": \"evt_2\", \"type\": \"invoice.paid\"}";

        assertThat(post("/hooks/old", paid, "Stripe-Signature", Hmac.stripe(SECRET, "{}")))
                .isEqualTo("401 Stripe-Signature does not match.");
        assertThat(post("/hooks/old", paid, "Stripe-Signature", Hmac.stripe(SECRET, paid)))
                .isEqualTo("200 Stored.");
    }

    @Test
    void theApplicationsRulesStillHold() throws Exception {
        String signature = Hmac.sha256(SECRET, "{}");

        assertThat(post("/private/bank", "{}", "X-Signature", signature)).startsWith("401");
        assertThat(post("/private/bank", "{}", "X-Signature", signature, "Authorization", "Basic dXNlcjp4"))
                .isEqualTo("200 Stored.");
    }

    @Test
    void aBodyPastTheLimitIsRefusedBeforeItHasEnded() throws Exception {
        try (SlowPost silent = SlowPost.declaring(App.port(shop), "/shop/hooks/github", 1001);
                SlowPost unfinished = SlowPost.chunked(App.port(shop), "/shop/hooks/github", 1001)) {
            assertThat(List.of(silent.status(), unfinished.status())).containsOnly(413);
        }
        assertThat(SlowPost.answerTo(() -> post("/hooks/github", " ".repeat(12 << 20), "Accept", "*/*")))
                .isEqualTo("413 The body has more than 1000 bytes.");
    }

    private static String post(String path, String body, String... headers) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + App.port(shop) + "/shop" + path))
                .headers(headers)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
