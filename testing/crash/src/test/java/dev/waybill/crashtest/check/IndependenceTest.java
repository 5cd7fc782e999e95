package dev.waybill.crashtest.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndependenceTest {

    private static final String PACKAGE = Checker.class.getPackageName();

    @Test
    void theCheckerUsesOnlyItselfAndTheJdk() throws Exception {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int status = ToolProvider.findFirst("jdeps")
                .orElseThrow()
                .run(writer, writer, "-verbose:package", folder().toString());

        List<String> used = output.toString()
                .lines()
                .map(line -> line.trim().split("\\s+", -1))
                .filter(words -> words[0].equals(PACKAGE))
                .map(words -> words[2])
                .toList();
        assertThat(status).isZero();
        assertThat(used)
                .contains("java.sql")
                .allMatch(name -> name.startsWith("java.") || name.equals("org.jspecify.annotations"));
    }

    @Test
    void theCheckerNamesNoneOfTheLibrarysTables() throws Exception {
        StringBuilder constants = new StringBuilder();
        try (Stream<Path> classes = Files.list(folder())) {
            for (Path file : classes.toList()) {
                constants.append(Files.readString(file, ISO_8859_1));
            }
        }

        assertThat(constants.toString()).contains("FROM published").doesNotContainIgnoringCase("waybill_");
    }

    private static Path folder() throws Exception {
        return Path.of(Checker.class.getResource("Checker.class").toURI()).getParent();
    }
}
