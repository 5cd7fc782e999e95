package dev.waybill.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Keeps a page's examples the same as the code that a test runs. */
public final class Manual {

    private static final Pattern JAVA = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    private Manual() {}

    /** Fails unless the page, such as {@code docs/brokers/rabbitmq.md}, has Java examples and all are in the test. */
    public static void assertExamplesAreIn(String page, Class<?> test) throws IOException {
        String source = Files.readString(Path.of("src/test/java", test.getName().replace('.', '/') + ".java"));
        List<String> examples = JAVA.matcher(Files.readString(Path.of("../..", page)))
                .results()
                .map(match -> match.group(1))
                .toList();
        assertThat(examples).as("the Java examples of %s", page).isNotEmpty();
        assertThat(examples)
                .filteredOn(example -> !squeeze(source).contains(squeeze(example)))
                .as("examples of %s that %s does not run", page, test.getSimpleName())
                .isEmpty();
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }
}
