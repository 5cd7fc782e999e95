package dev.waybill.spring.tenants;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TenantsPageTest {

    @Test
    void itsCodeIsWhatTheseTestsRun() throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of("../src/test/java/dev/waybill/spring/tenants"))) {
            for (Path file : files.toList()) {
                sources.append(Files.readString(file));
            }
        }
        List<String> blocks = Pattern.compile("```(?:java|sql)(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../../../docs/spring/tenants.md")))
                .results()
                .map(block -> block.group(1))
                .toList();

        assertThat(blocks).isNotEmpty().allSatisfy(block -> assertThat(sources).containsIgnoringWhitespaces(block));
    }
}
