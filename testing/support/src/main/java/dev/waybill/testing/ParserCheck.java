package dev.waybill.testing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * What every parser owes any input: an answer or a clear refusal, quickly, in little memory. The caps are on the
 * thread's own processor time and allocation, so a busy machine does not matter. {@code -Dwaybill.seed} tries other inputs.
 */
public final class ParserCheck {

    private static final int SLIPS = 800;
    private static final int STRETCHED = 16;
    private static final long MAX_BYTES = 64 << 20;
    private static final Duration MAX_WORK = Duration.ofSeconds(2);
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** It may also assert something about the answer. Binary formats go as ISO 8859-1. */
    public interface Parser {
        void parse(String text) throws Exception;
    }

    private final Parser parser;
    private final Predicate<Throwable> isRefusal;

    private ParserCheck(Parser parser, Predicate<Throwable> isRefusal) {
        this.parser = parser;
        this.isRefusal = isRefusal;
    }

    /** For a parser that has an answer to everything. */
    public static ParserCheck answering(Parser parser) {
        return new ParserCheck(parser, error -> false);
    }

    /** A refusal has this type and a message, and was made by Waybill and not by what it calls. */
    public static ParserCheck refusingWith(Class<? extends Exception> type, Parser parser) {
        return new ParserCheck(parser, error -> type.isInstance(error) && error.getMessage() != null && isOwn(error));
    }

    /** Refusals must not repeat this part of the samples. */
    public ParserCheck hiding(String secret) {
        return new ParserCheck(
                parser,
                isRefusal.and(error -> !String.valueOf(error.getMessage()).contains(secret)));
    }

    /** The samples must be accepted. Their damaged copies need not be. */
    public void survivesDamageTo(String... samples) throws Exception {
        survivesDamageTo(SLIPS, samples);
    }

    /** With fewer copies, for a parser whose answer is costly to make. */
    public void survivesDamageTo(int slips, String... samples) throws Exception {
        for (String sample : samples) {
            parser.parse(sample);
        }
        Damage damage = new Damage(Long.getLong("waybill.seed", 1), List.of(samples));
        for (int i = 0; i < slips + STRETCHED; i++) {
            survives(i < slips ? damage.slips() : damage.stretched());
        }
    }

    public void survives(String input) {
        long bytes = THREAD.getCurrentThreadAllocatedBytes();
        long nanos = THREAD.getCurrentThreadCpuTime();
        try {
            parser.parse(input);
        } catch (Exception | StackOverflowError | AssertionError e) {
            if (!isRefusal.test(e)) {
                throw new AssertionError("Neither an answer nor a clear refusal, for " + brief(input), e);
            }
        }
        long allocated = THREAD.getCurrentThreadAllocatedBytes() - bytes;
        Duration worked = Duration.ofNanos(THREAD.getCurrentThreadCpuTime() - nanos);
        if (allocated > MAX_BYTES || worked.compareTo(MAX_WORK) > 0) {
            throw new AssertionError("It took " + allocated + " bytes and " + worked + " for " + brief(input));
        }
    }

    private static boolean isOwn(Throwable error) {
        StackTraceElement[] stack = error.getStackTrace();
        return (stack.length == 0 ? error.getClass().getName() : stack[0].getClassName()).startsWith("dev.waybill.");
    }

    private static String brief(String input) {
        String shown =
                input.length() <= 300 ? input : input.substring(0, 200) + "…" + input.substring(input.length() - 60);
        return shown.replaceAll("\\p{Cntrl}", "\uFFFD");
    }
}
