package dev.waybill.spring.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.OnJpa;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.spring.transactions.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.context.WebApplicationContext;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

class IdempotentRequestsTest {

    /** Logs in whoever says who they are, and lets the others through too. */
    static class Logins {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.disable())
                    .build();
        }

        @Bean
        UserDetailsService users() {
            return name -> User.withUsername(name).password("x").build();
        }

        /** The default would spend a hash on each first login. */
        @Bean
        PasswordEncoder plain() {
            return new PasswordEncoder() {
                @Override
                public String encode(CharSequence password) {
                    return password.toString();
                }

                @Override
                public boolean matches(CharSequence password, String stored) {
                    return stored.contentEquals(password);
                }
            };
        }
    }

    @Nested
    class JpaOnPostgresWithLogins extends RequestsContract {
        JpaOnPostgresWithLogins() {
            super(Server.POSTGRESQL);
        }

        @Override
        App application() {
            return App.on(database, OnJpa.class, Logins.class)
                    .with(Feature.JPA, Feature.SECURITY)
                    .properties("spring.jpa.open-in-view=true");
        }

        @Test
        void theMethodsIsolationLevelHoldsAndAnInjectedResponseIsHeldToo() throws Exception {
            Api.SCRIPTS.put(account, injected -> {
                String level =
                        app.getBean(JdbcTemplate.class).queryForObject("SHOW transaction_isolation", String.class);
                injected.getWriter().write(level);
                injected.flushBuffer();
                return ResponseEntity.ok().build();
            });

            assertThat(send(keyed("/serializable/" + account, "")).body()).isEqualTo("serializable");
            assertThat(send(keyed("/serializable/" + account, "")))
                    .returns("serializable", HttpResponse::body)
                    .matches(RequestsContract::isReplayed);
        }
    }

    @Nested
    class JdbcOnMySqlWithMerchants extends RequestsContract {
        JdbcOnMySqlWithMerchants() {
            super(Server.MYSQL_FAMILY);
        }

        @Override
        App application() {
            return App.on(database, Journal.OnJdbc.class, Page.Merchants.class);
        }

        @Test
        void mockMvcGoesThroughTheGuard() throws Exception {
            MockMvc mvc = MockMvcBuilders.webAppContextSetup((WebApplicationContext) app)
                    .build();
            List<Integer> statuses = new ArrayList<>();

            for (String file : List.of("1", "1", "2")) {
                statuses.add(mvc.perform(MockMvcRequestBuilders.multipart("/form/" + account)
                                .file("file", file.getBytes(UTF_8))
                                .param("note", "a")
                                .header("Authorization", "ada")
                                .header("Idempotency-Key", account))
                        .andReturn()
                        .getResponse()
                        .getStatus());
            }

            assertThat(statuses).containsExactly(200, 200, 422);
            assertThat(notes()).containsExactly("a1");
        }

        @Test
        void theExampleWithoutSpringRuns() throws Exception {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            server.createContext(
                            "/",
                            exchange -> Page.withoutSpring(
                                    app.getBean(Waybill.class), app.getBean(Page.Bank.class), exchange))
                    .setAuthenticator(new BasicAuthenticator("bank") {
                        @Override
                        public boolean checkCredentials(String user, String password) {
                            return true;
                        }
                    });
            server.start();
            try {
                HttpRequest.Builder request = keyed("/", account)
                        .uri(URI.create(
                                "http://127.0.0.1:" + server.getAddress().getPort() + "/payments"));

                assertThat(send(request).body())
                        .startsWith("{\"id\"")
                        .isEqualTo(send(request).body());
                assertThat(notes()).containsExactly("plain");
            } finally {
                server.stop(0);
            }
        }
    }

    static class OnAService {
        @Idempotent
        void pay() {}
    }

    static class Future {
        @Idempotent
        @PostMapping
        CompletableFuture<String> pay() {
            return new CompletableFuture<>();
        }
    }

    static class Stream {
        @Idempotent
        @PostMapping
        ResponseEntity<SseEmitter> pay() {
            return ResponseEntity.ok(new SseEmitter());
        }
    }

    static class Apart {
        @Idempotent
        @PostMapping
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        void pay() {}
    }

    @Test
    void aMethodThatCannotBeGuardedStopsTheStart() {
        assertRefused(OnAService.class, true, "handles no request");
        assertRefused(Future.class, true, "asynchronously");
        assertRefused(Stream.class, true, "asynchronously");
        assertRefused(Apart.class, true, "REQUIRED");
        assertRefused(Page.Payments.class, false, "needs Spring MVC");
    }

    @Test
    void thePagePrintsTheExamplesThatRunHere() throws IOException {
        List<String> parts = List.of(Files.readString(Path.of("../../../docs/idempotent-requests.md"))
                .split("```java"));
        String source = Files.readString(Path.of("../src/test/java/dev/waybill/spring/idempotency/Page.java"));

        assertThat(parts.subList(1, parts.size()))
                .isNotEmpty()
                .allSatisfy(part -> assertThat(source.replace("static class", "class"))
                        .containsIgnoringWhitespaces(part.split("```", 2)[0]));
    }

    private static void assertRefused(Class<?> bean, boolean inMvc, String why) {
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        beans.registerBeanDefinition("bean", new RootBeanDefinition(bean));
        if (inMvc) {
            beans.registerSingleton("waybillIdempotentAdapter", "its name is enough");
        }
        SmartInitializingSingleton check =
                new WaybillIdempotencyAutoConfiguration().waybillIdempotentMethodsCheck(beans);

        assertThatThrownBy(check::afterSingletonsInstantiated)
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(bean.getSimpleName() + ".pay", why);
    }
}
