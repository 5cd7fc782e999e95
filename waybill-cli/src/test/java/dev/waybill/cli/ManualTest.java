package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Every command that the help or the manual shows must parse. */
class ManualTest {

    private static final Pattern EXAMPLE =
            Pattern.compile("(?m)(?:^ *|&& |\\| )waybill ([a-z](?:'[^']*'|\\\\\n|[^|&>#\n'])*)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|([^\\s\\\\]+)");

    @Test
    void everyCommandHasExamplesThatParse() {
        for (CommandLine command : commandLine().getSubcommands().values()) {
            String footers = withSubcommands(command)
                    .flatMap(each ->
                            Stream.of(each.getCommandSpec().usageMessage().footer()))
                    .collect(Collectors.joining("\n"));
            assertThat(parseExamples(footers))
                    .as("the examples of %s", command.getCommandName())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"command-line.md", "operations.md"})
    void theManualsCommandsParse(String page) throws IOException {
        assertThat(parseExamples(Files.readString(Path.of("..", "docs", page)))).isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "90m, 2026-01-31T10:30:00Z",
        "2026-01-30, 2026-01-30T00:00:00Z",
        "2026-01-30 09:00, 2026-01-30T09:00:00Z",
        "2026-01-30T09:00:01-05:00, 2026-01-30T14:00:01Z"
    })
    void aTimeIsASpanOrUtcUnlessItSays(String text, Instant expected) {
        assertThat(When.parse(text).at(Instant.parse("2026-01-31T12:00:00Z"))).isEqualTo(expected);
    }

    private static int parseExamples(String text) {
        CommandLine parser = commandLine();
        return EXAMPLE.matcher(text.replaceAll(" (ID|OLD|NEW) ", " 1 "))
                .results()
                .map(example -> WORD.matcher(example.group(1))
                        .results()
                        .map(word -> Objects.requireNonNullElse(word.group(1), word.group(2)))
                        .toArray(String[]::new))
                .map(parser::parseArgs)
                .toList()
                .size();
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(Stream.of(command), command.getSubcommands().values().stream());
    }

    private static CommandLine commandLine() {
        return Cli.commandLine(new Main(), Map.of());
    }
}
