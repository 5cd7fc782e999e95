package dev.waybill.demo;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine;

/** The run as it happens. A terminal gets a progress line that is redrawn, and anything else an occasional plain one. */
final class Screen {

    private static final String ERASE_LINE = "\r\033[K";
    /** A line that wrapped in a narrow window could not be erased. */
    private static final String WITHOUT_WRAPPING = "\033[?7l%s\033[?7h";

    private static final Duration PLAIN_INTERVAL = Duration.ofSeconds(3);
    private static final int BAR_WIDTH = 16;

    private final PrintWriter out;
    private final boolean redraws;
    private long startedAt = System.nanoTime();
    private Duration nextPlainLine = PLAIN_INTERVAL;

    private Screen(PrintWriter out, boolean redraws) {
        this.out = out;
        this.redraws = redraws;
    }

    static Screen plain(PrintWriter out) {
        return new Screen(out, false);
    }

    static Screen onStandardOutput(PrintWriter out) {
        return new Screen(out, CommandLine.Help.Ansi.AUTO.enabled() && !"dumb".equals(System.getenv("TERM")));
    }

    void startClock() {
        startedAt = System.nanoTime();
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startedAt);
    }

    void say(String line) {
        endProgress();
        out.println(line);
        out.flush();
    }

    /** Something that happened, with its time. */
    void note(String... lines) {
        String time = time();
        say(time + String.join(System.lineSeparator() + " ".repeat(time.length()), lines));
    }

    void progress(Settings settings, Progress progress, int kills) {
        String counts = String.format(
                Locale.ROOT,
                "published %d/%d, applied %d, kills %d/%d",
                progress.published(),
                settings.events(),
                progress.effects(),
                kills,
                settings.kills());
        if (redraws) {
            out.print(ERASE_LINE + WITHOUT_WRAPPING.formatted(time() + bar(progress, settings.events()) + counts));
            out.flush();
        } else if (elapsed().compareTo(nextPlainLine) >= 0) {
            note(counts);
            nextPlainLine = elapsed().plus(PLAIN_INTERVAL);
        }
    }

    void endProgress() {
        if (redraws) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }

    private String time() {
        return String.format(Locale.ROOT, "%5.1f s  ", elapsed().toMillis() / 1000.0);
    }

    /** # is applied, and + is published and still to be applied. */
    private static String bar(Progress progress, int events) {
        int published = (int) Math.min(BAR_WIDTH, progress.published() * BAR_WIDTH / events);
        int applied = (int) Math.min(published, progress.effects() * BAR_WIDTH / events);
        return "[" + "#".repeat(applied) + "+".repeat(published - applied) + " ".repeat(BAR_WIDTH - published) + "] ";
    }
}
