package dev.waybill.spring.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;

class DashboardTest {
    private static final Pattern HIDDEN = Pattern.compile("type=\"hidden\" name=\"([^\"]+)\" value=\"([^\"]+)\"");

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private final App app = App.on(database)
            .bean(WaybillCustomizer.class, builder -> builder.listener("ledger", "invoice.*", (event, tx) -> {}));
    private String origin;

    @Test
    void isBehindTheApplicationsLoginRolesAndCsrfToken() throws Exception {
        app.with(Feature.WEB, Feature.SECURITY)
                .bean(
                        UserDetailsService.class,
                        new InMemoryUserDetailsManager(
                                User.withUsername("ada")
                                        .password("{noop}x")
                                        .roles("OPS", "ON_CALL")
                                        .build(),
                                User.withUsername("bob")
                                        .password("{noop}x")
                                        .roles("OPS")
                                        .build(),
                                User.withUsername("customer")
                                        .password("{noop}x")
                                        .roles("USER")
                                        .build()))
                .properties(
                        "server.servlet.context-path=/shop",
                        "waybill.dashboard.enabled=true",
                        "waybill.dashboard.path=/ops/events",
                        "waybill.dashboard.role=OPS",
                        "waybill.dashboard.change-role=ON_CALL");
        try (ConfigurableApplicationContext running = start()) {
            String home = "/shop/ops/events/";
            assertThat(send(to(home + "api/status")).statusCode()).isEqualTo(401);
            assertThat(send(as("customer", home)).statusCode()).isEqualTo(403);
            assertThat(send(as("bob", home)).body()).contains("ledger", "Read-only");
            assertThat(send(as("bob", home + "pause?all=true")).statusCode()).isEqualTo(403);
            assertThat(send(as("ada", "/shop/ops/events")).headers().firstValue("Location"))
                    .contains("./events/");
            assertThat(send(as("ada", home + "waybill.css")).headers().allValues("Content-Type"))
                    .singleElement()
                    .asString()
                    .startsWith("text/css");

            String pause = home + "pause?subscription=ledger";
            String fields = HIDDEN.matcher(send(as("ada", pause)).body())
                    .results()
                    .map(field -> field.group(1) + "=" + URLEncoder.encode(field.group(2), UTF_8))
                    .collect(joining("&"));
            assertThat(send(form(pause, fields.replace("_csrf=", "other="))).statusCode())
                    .isIn(401, 403);
            assertThat(database.rows("SELECT action FROM waybill_action")).isEmpty();
            assertThat(send(form(pause, fields)).statusCode()).isEqualTo(303);
            assertThat(database.rows("SELECT actor, action FROM waybill_action"))
                    .containsExactly("ada pause");
        }
    }

    @Test
    void withoutALoginItAnswersOnlyThisMachineWhateverAHeaderClaims() throws Exception {
        app.with(Feature.WEB).properties("waybill.dashboard.enabled=true", "server.forward-headers-strategy=framework");
        try (ConfigurableApplicationContext running = start()) {
            assertThat(send(to("/waybill/")).body()).contains("All is well");
            assertThat(send(to("/waybill/").header("X-Forwarded-For", "127.0.0.1"))
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    @Test
    void aLoginIsNotEnoughUntilARoleIsNamed() throws Exception {
        app.with(Feature.WEB, Feature.SECURITY)
                .properties(
                        "waybill.dashboard.enabled=true",
                        "spring.security.user.name=customer",
                        "spring.security.user.password=x");
        try (ConfigurableApplicationContext running = start()) {
            HttpResponse<String> answer = send(as("customer", "/waybill/"));
            assertThat(answer.statusCode()).isEqualTo(403);
            assertThat(answer.body()).contains("waybill.dashboard.role");
        }
    }

    @Test
    void isOffByDefault() throws Exception {
        app.with(Feature.WEB);
        try (ConfigurableApplicationContext running = start()) {
            assertThat(send(to("/waybill/")).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void aMisspeltSettingStopsTheStart() {
        app.properties("waybill.dashboard.enabled=true", "waybill.dashboard.roles=OPS");

        assertThatThrownBy(app::run).hasStackTraceContaining("waybill.dashboard.roles");
    }

    @Test
    void theMissingLibraryIsNamed() {
        new ApplicationContextRunner()
                .withClassLoader(new FilteredClassLoader("dev.waybill.dashboard"))
                .withBean(
                        Waybill.class,
                        () -> Waybill.builder(database.pool(4)).publishOnly().start())
                .withConfiguration(AutoConfigurations.of(WaybillDashboardAutoConfiguration.class))
                .withPropertyValues("waybill.dashboard.enabled=true")
                .run(context -> assertThat(context).getFailure().hasMessageContaining("dev.waybill:waybill-dashboard"));
    }

    private ConfigurableApplicationContext start() {
        ConfigurableApplicationContext running = app.run();
        origin = "http://127.0.0.1:" + App.port(running);
        return running;
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create(origin + path));
    }

    private HttpRequest.Builder as(String user, String path) {
        return to(path).header(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString((user + ":x").getBytes(UTF_8)));
    }

    private HttpRequest.Builder form(String path, String fields) {
        return as("ada", path)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(fields));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return browser.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
