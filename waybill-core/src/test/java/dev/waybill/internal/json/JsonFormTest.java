package dev.waybill.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.EventName;
import dev.waybill.Health;
import dev.waybill.Status;
import dev.waybill.internal.store.Reports;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonFormTest {

    private final JsonForm form = new JsonForm();

    @Test
    void aReportHasTheMembersOfItsPublicTypeAndNoOthers() {
        Status.Subscription ledger = new Reports.Standing(
                "ledger",
                Status.Kind.RELAY,
                List.of("a.*"),
                4,
                false,
                List.of(),
                false,
                false,
                null,
                5,
                true,
                null,
                1,
                2,
                3,
                Instant.EPOCH,
                false,
                10,
                null);

        assertThat(form.members(ledger))
                .containsEntry("kind", "RELAY")
                .containsEntry("types", List.of("a.*"))
                .containsEntry("lastProgress", "1970-01-01T00:00:00Z")
                .containsEntry("keepsFailing", true)
                .containsEntry("oldest", null)
                .containsEntry("oldestSeconds", null)
                .doesNotContainKeys("mostFailures", "oldestFailedTwice");
        assertThat(form.members(new EventName("/shop", "1", "a.b"))).hasToString("{id=1, source=/shop, type=a.b}");
    }

    @ParameterizedTest
    @CsvSource({"PT0S, 0", "PT0.001S, 0.001", "PT1M30.5S, 90.5", "PT168H, 604800"})
    void aDurationIsTextAndPlainSeconds(Duration duration, String seconds) {
        assertThat(form.members(Map.of("age", duration)))
                .hasToString("{age=" + duration + ", ageSeconds=" + seconds + "}");
    }

    @Test
    void whatIsNoReportIsRefused() {
        record Secret(String value) {}

        assertThatIllegalStateException().isThrownBy(() -> form.of(List.of(new Secret("hunter2"))));
        assertThatIllegalStateException().isThrownBy(() -> form.of(Map.of("payload", new byte[1])));
    }

    /** A new accessor of another type would otherwise fail only once it has a value. */
    @Test
    void everyAccessorOfAReportHasAForm() {
        Set<Class<?>> known = Set.of(String.class, Long.class, Instant.class, Duration.class, Health.class);

        assertThat(JsonForm.REPORTS.stream()
                        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                        .filter(method -> method.getParameterCount() == 0)
                        .filter(method -> !method.getName().equals("trouble"))
                        .map(Method::getGenericReturnType)
                        .flatMap(JsonFormTest::classesIn))
                .contains(Status.Subscription.class)
                .allMatch(type ->
                        type.isPrimitive() || type.isEnum() || known.contains(type) || JsonForm.REPORTS.contains(type));
    }

    private static Stream<Class<?>> classesIn(Type type) {
        if (type instanceof ParameterizedType container) {
            assertThat(container.getRawType()).isIn(List.class, Set.class, Map.class);
            return Stream.of(container.getActualTypeArguments()).flatMap(JsonFormTest::classesIn);
        }
        return Stream.of((Class<?>) type);
    }
}
