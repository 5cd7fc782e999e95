package dev.waybill.schema;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual. */
record Page(String text) {

    static Page named(String name) {
        try {
            return new Page(Files.readString(Path.of("../docs/schemas", name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> blocks(String language) {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /** The table rows that are three pieces of code. */
    List<List<String>> rows() {
        return Pattern.compile("(?m)^\\| `(.*)` \\| `(.*)` \\| `(.*)` \\|$")
                .matcher(text)
                .results()
                .map(match -> List.of(match.group(1), match.group(2), match.group(3)))
                .toList();
    }
}
