package dev.waybill.crashtest.workload;

import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An event's payload is its amount: a bare number, or a sensitive field. */
public final class Amounts {

    /** What the workload calls a sealed event that the relay was given with its amount or a name readable. */
    public static final String LEAK = "sentInTheClear";

    private static final Pattern READABLE = Pattern.compile("([0-9]+)|\\{\"amount\":([0-9]+)(?:,\"owner\":.+)?}");

    /** The payload of a sealed route, under the keyring's key. */
    public record Confidential(@Sensitive long amount) {}

    /** That of a hot event. Its amount is under the key of a subject whom nobody erases. */
    public record Personal(@Sensitive long amount, @Subject String owner, List<People.Party> people) {}

    private Amounts() {}

    /** The keys that both services share. */
    public static Path keyringIn(Path folder) {
        return folder.resolve("keyring.json");
    }

    static NewEvent write(Route route, long amount) {
        if (route == Route.HOT) {
            return NewEvent.of(route.type(), new Personal(amount, "shop", People.draw()));
        }
        return route.isSealed()
                ? NewEvent.of(route.type(), new Confidential(amount))
                : NewEvent.json(route.type(), Long.toString(amount));
    }

    /** Zero for anything else, such as an envelope. No event has that amount, so the checker sees it. */
    static long read(String payload) {
        Matcher amount = READABLE.matcher(payload);
        return amount.matches() ? Long.parseLong(amount.group(amount.group(1) == null ? 2 : 1)) : 0;
    }
}
