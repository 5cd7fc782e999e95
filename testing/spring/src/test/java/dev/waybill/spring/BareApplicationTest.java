package dev.waybill.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Waybill;
import dev.waybill.spring.bank.Posted;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.transaction.support.TransactionTemplate;

/** The starter and a driver are enough: nothing needs an optional dependency until the application brings it. */
class BareApplicationTest {

    private static final Pattern REQUIRED = Pattern.compile("""
            /test-classes$ | /waybill-(core|micrometer|settings|spring-boot-starter)/ | /org/postgresql/ | /HikariCP/
            | /spring-boot(-autoconfigure|-jdbc|-sql|-transaction|-persistence)?/
            | /spring-(core|jcl|beans|context|aop|expression|jdbc|tx)/ | /micrometer-(observation|commons)/
            | /com/fasterxml/jackson/ | /slf4j-api/ | /logback- | /commons-logging/ | /jspecify/ | /commons-text/""", Pattern.COMMENTS);

    @EnableAutoConfiguration
    static class Bare {
        private final CompletableFuture<String> heard = new CompletableFuture<>();

        @WaybillListener("bare")
        void on(Posted posted) {
            heard.complete(posted.note());
        }

        public static void main(String[] arguments) {
            try (var app = SpringApplication.run(Bare.class, arguments)) {
                app.getBean(TransactionTemplate.class)
                        .executeWithoutResult(
                                status -> app.getBean(Waybill.class).publish(new Posted("k", "hello")));
                System.out.println("Heard " + app.getBean(Bare.class).heard.join());
            }
        }
    }

    @Test
    void publishesAndListens() throws IOException {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                ChildJvm child = start(database)) {
            int status = child.exitStatus();

            assertThat(child.output()).contains("Heard hello").doesNotContain("WARN", "ERROR");
            assertThat(status).isZero();
        }
    }

    /** The settings' records name the modules' classes, and must load without them. */
    @Test
    void namesTheModulesThatItsPropertiesNeed() throws IOException {
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                ChildJvm child = start(
                        database,
                        "--waybill.cdc=true",
                        "--waybill.schemas=schemas",
                        "--waybill.subscriptions.a.rabbitmq.partitions.name=p",
                        "--waybill.subscriptions.b.kafka.login.user=u",
                        "--waybill.subscriptions.c.webhook.tls.key-store=k",
                        "--waybill.inboxes.d.webhook.path=/d")) {
            int status = child.exitStatus();

            assertThat(child.output())
                    .contains(
                            "waybill.cdc: Add the dependency dev.waybill:waybill-cdc.",
                            "waybill.schemas: Add the dependency dev.waybill:waybill-schema.",
                            "a.rabbitmq: Add the dependency dev.waybill:waybill-rabbitmq.",
                            "b.kafka: Add the dependency dev.waybill:waybill-kafka.",
                            "c.webhook: Add the dependency dev.waybill:waybill-webhook.",
                            "d.webhook: Add the dependency dev.waybill:waybill-webhook.")
                    .doesNotContain("NoClassDefFoundError");
            assertThat(status).isNotZero();
        }
    }

    private static ChildJvm start(TestDatabase database, String... properties) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(REQUIRED.asPredicate())
                .collect(Collectors.joining(File.pathSeparator));
        String[] arguments = Stream.concat(
                        Stream.of("--spring.datasource.url=" + database.url()), Stream.of(properties))
                .toArray(String[]::new);
        return new ChildJvm(List.of("-cp", classPath), Bare.class, arguments);
    }
}
