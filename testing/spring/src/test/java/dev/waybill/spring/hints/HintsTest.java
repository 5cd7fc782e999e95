package dev.waybill.spring.hints;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.proxies;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.resource;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.waybill.EventType;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.TlsSettings;
import dev.waybill.spring.WaybillListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.InMemoryGeneratedFiles;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** What the generator behind {@code process-aot} makes of an application. */
@SuppressWarnings({"deprecation", "removal"}) // Spring 7 has renamed the category of fields.
class HintsTest {

    private static RuntimeHints hints;

    @EnableAutoConfiguration
    static class Shop {}

    @EventType("order.placed")
    record OnlyPublished(Map<String, List<Line[]>> lines, Payment payment, Ranked<?> rank) {}

    record Line(String article) {}

    record Ranked<T extends Comparable<T>>(T rank) {}

    @JsonSubTypes(@JsonSubTypes.Type(Card.class))
    interface Payment {}

    record Card(String number) implements Payment {}

    sealed interface OnlyHeard {}

    record Shipped(Address to) implements OnlyHeard {}

    record Address(String street) {}

    record Unrelated(String text) {}

    static class Inherited {

        @WaybillListener(value = "tracking", types = "parcel.*")
        void on(OnlyHeard event) {}
    }

    static class Tracking extends Inherited {}

    @BeforeAll
    static void process() {
        var generation = new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get(HintsTest.class)), new InMemoryGeneratedFiles());
        try (var context = new AnnotationConfigApplicationContext()) {
            context.register(Shop.class, Tracking.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
        hints = generation.getRuntimeHints();
    }

    @Test
    void eventClassesAndAllThatTheyHoldCanBeReflectedOn() {
        assertThat(List.of(OnlyPublished.class, Line.class, Card.class, Ranked.class, Shipped.class, Address.class))
                .allMatch(type -> reflection()
                        .onType(type)
                        .withMemberCategories(
                                MemberCategory.DECLARED_FIELDS,
                                MemberCategory.INVOKE_DECLARED_CONSTRUCTORS,
                                MemberCategory.INVOKE_DECLARED_METHODS)
                        .test(hints));
        assertThat(reflection().onType(Unrelated.class)).rejects(hints);
    }

    @Test
    void listenersReportsAndSettingsCanBeCalled() {
        assertThat(reflection().onType(Inherited.class).withMemberCategory(MemberCategory.INVOKE_DECLARED_METHODS))
                .accepts(hints);
        assertThat(List.of(Status.class, TlsSettings.class, InboxSettings.class, JdbcTransactionManager.class))
                .allMatch(type -> reflection()
                        .onType(type)
                        .withMemberCategory(MemberCategory.INVOKE_PUBLIC_METHODS)
                        .test(hints));
    }

    @Test
    void waybillsProxiesCanBeMade() {
        assertThat(List.of(Connection.class, CallableStatement.class, Operations.class))
                .allMatch(type -> proxies().forInterfaces(type).test(hints));
    }

    @Test
    void everyFileOfTheCoreAndTheDashboardIsIncluded() throws IOException {
        for (String module : List.of("core", "dashboard")) {
            Path root = Path.of("../../../waybill-" + module + "/src/main/resources");
            try (Stream<Path> files = Files.walk(root)) {
                assertThat(files.filter(Files::isRegularFile)
                                .map(file -> root.relativize(file).toString()))
                        .isNotEmpty()
                        .allMatch(name -> resource().forResource(name).test(hints));
            }
        }
    }
}
