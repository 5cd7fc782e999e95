package dev.waybill.internal.inbox;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.TenantMark;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What can be told of a message that is refused. A value that is malformed or sensitive counts as absent. */
record Labels(InboxSettings inbox, Arrival arrival) {

    Label label() {
        TenantMark mark = Reading.markOf(inbox, arrival.message()).untrusted();
        String source = read(Part.SOURCE, text -> mark.on("source", Names.identifier("source", text)));
        return new Label(
                inbox.name(),
                source == null ? defaultSource(mark) : source,
                read(Part.ID, text -> Names.identifier("id", text)),
                read(Part.TYPE, Names::eventType),
                read(Part.KEY, text -> mark.on("key", Names.identifier("key", text))),
                read(Part.VERSION, Long::valueOf),
                null);
    }

    /** An inbox's name may leave no room for the tenant, which matters more. */
    private String defaultSource(TenantMark mark) {
        try {
            return mark.on("source", inbox.defaultSource());
        } catch (IllegalArgumentException tooLong) {
            return mark.on("source", "/inbox");
        }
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
