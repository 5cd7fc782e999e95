package dev.waybill.internal.inbox;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.QueueStore.Label;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What can be told of a message that is refused. A value that is malformed or sensitive counts as absent. */
record Labels(InboxSettings inbox, Arrival arrival) {

    Label label() {
        return new Label(
                inbox.name(),
                Objects.requireNonNullElse(name(Part.SOURCE), inbox.defaultSource()),
                name(Part.ID),
                read(Part.TYPE, Names::eventType),
                name(Part.KEY),
                read(Part.VERSION, Long::valueOf),
                null);
    }

    private @Nullable String name(Part part) {
        return read(part, text -> Names.identifier(part.attribute, text));
    }

    private <T> @Nullable T read(Part part, Function<String, T> check) {
        String text = Reading.partOf(inbox, arrival.message(), part);
        try {
            return text == null || text.equals(arrival.secret()) ? null : check.apply(text);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }
}
