package dev.waybill.cli.config;

import dev.waybill.cli.ErrorLine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The mistakes found in a file so far. */
final class Mistakes {

    static final int NO_LINE = 0;
    private static final int MAX_SHOWN = 100;
    private static final int MAX_LENGTH = 600;

    private record Mistake(int line, String setting, String text) {}

    private final Path file;
    private final Set<Mistake> found = new LinkedHashSet<>();

    Mistakes(Path file) {
        this.file = file;
    }

    /** @param setting empty for the file as a whole */
    void add(int line, String setting, String problem) {
        String text = setting.isEmpty() ? problem : setting + ": " + problem;
        found.add(
                new Mistake(line, setting, text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text));
    }

    void forget(String setting) {
        found.removeIf(mistake -> mistake.setting.equals(setting));
    }

    boolean any() {
        return !found.isEmpty();
    }

    /** For a mistake after which nothing more can be read. */
    WrongFile fatal(int line, String text) {
        add(line, "", text);
        return all();
    }

    WrongFile all() {
        List<String> lines = new ArrayList<>();
        found.stream()
                .sorted(Comparator.comparingInt(Mistake::line))
                .limit(MAX_SHOWN)
                .forEach(each -> lines.add(
                        ErrorLine.of(file + (each.line == NO_LINE ? "" : ":" + each.line) + ": " + each.text)));
        if (found.size() > MAX_SHOWN) {
            lines.add("There are " + (found.size() - MAX_SHOWN) + " more.");
        }
        return new WrongFile(lines);
    }
}
