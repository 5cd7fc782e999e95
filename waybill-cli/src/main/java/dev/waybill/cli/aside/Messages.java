package dev.waybill.cli.aside;

import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that choose messages to change, and the ways to find them. */
final class Messages {

    @Parameters(paramLabel = "ID", description = "The messages, as `set-aside list` numbers them.")
    private List<Long> ids = new ArrayList<>();

    @Option(
            names = "--inbox",
            paramLabel = "NAME",
            description = "In place of ids: all of this inbox's that need a person.")
    private @Nullable String inbox;

    void checkUsage() {
        if (ids.isEmpty() == (inbox == null)) {
            throw CommandFailure.usage("Give the ids of messages or --inbox, and not both.");
        }
    }

    List<SetAside> chosen(Operations operations) {
        return inbox == null
                ? ids.stream().distinct().map(id -> one(operations, id)).toList()
                : list(operations, inbox, Integer.MAX_VALUE).stream()
                        .filter(each -> !each.waiting())
                        .toList();
    }

    static SetAside one(Operations operations, long id) {
        return operations.setAside(id - 1, 1).stream()
                .filter(found -> found.id() == id)
                .findFirst()
                .orElseThrow(() -> gone(id));
    }

    static String noneInInbox(TenantOption tenant) {
        return "No messages are set aside for an inbox of that name"
                + (tenant.name() == null ? "." : " and that tenant.");
    }

    static CommandFailure gone(long id) {
        return CommandFailure.failed("No message that is set aside has the id " + id + ".");
    }

    static List<SetAside> list(Operations operations, @Nullable String inbox, int limit) {
        List<SetAside> found = new ArrayList<>();
        List<SetAside> page;
        do {
            long after = found.isEmpty() ? 0 : found.get(found.size() - 1).id();
            int wanted = Math.min(1000, limit - found.size());
            page = inbox == null ? operations.setAside(after, wanted) : operations.setAside(inbox, after, wanted);
            found.addAll(page);
        } while (page.size() == 1000 && found.size() < limit);
        return found;
    }

    /** Such as "2 messages of orders". */
    static String describe(List<SetAside> messages) {
        return Words.count(messages.size(), "message") + " of "
                + messages.stream().map(SetAside::inbox).distinct().collect(Collectors.joining(", "));
    }

    /** Its place among the messages of its key, or nothing if it is alone. */
    static String queue(SetAside message) {
        if (message.behind() != 0) {
            return "behind " + message.behind();
        }
        return message.waitingBehind() == 0 ? "" : "holds " + Words.number(message.waitingBehind());
    }
}
