package dev.waybill.cli.events;

import dev.waybill.Event;
import dev.waybill.EventSummary;
import dev.waybill.cli.Json;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Payloads;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import dev.waybill.internal.fields.Credentials;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event, as people and programs see it. */
public final class EventViews {

    private EventViews() {}

    /** An event's summary or its journey, with the content if the log has it. */
    public static Map<String, @Nullable Object> json(Object event, Optional<Event<byte[]>> whole) {
        Map<String, @Nullable Object> json = Json.with(event);
        whole.ifPresent(found -> {
            json.putAll(Json.object(
                    "contentType",
                    found.contentType(),
                    "headers",
                    Credentials.hidden(found.headers()),
                    "incoming",
                    found.incoming()));
            Payloads.addTo(json, found.payload());
        });
        return json;
    }

    static Table table() {
        return new Table(">POSITION", "TIME", "?TENANT", "TYPE", "KEY", "ID");
    }

    static @Nullable Object[] cells(EventSummary event) {
        return new @Nullable Object[] {
            event.position() == 0 ? null : String.valueOf(event.position()),
            Words.time(event.time()),
            event.tenant(),
            event.type(),
            key(event),
            Escape.name(event.id())
        };
    }

    public static @Nullable String key(EventSummary event) {
        String key = event.key();
        return key == null ? null : Escape.name(key);
    }

    /** Of an event that has one. */
    static String tenant(EventSummary event) {
        return event.tenant() + (event.tenantTrusted() ? "" : " (named by its sender, and not trusted)");
    }

    /** All there is to see of one. */
    public static void print(Output out, EventSummary event, Optional<Event<byte[]>> whole, Instant now) {
        Table table = new Table("", "").row(Tone.QUIET.of("Id"), Tone.STRONG.of(Escape.name(event.id())));
        if (event.tenant() != null) {
            table.row(Tone.QUIET.of("Tenant"), tenant(event));
        }
        table.row(Tone.QUIET.of("Type"), event.type())
                .row(
                        Tone.QUIET.of("Key"),
                        event.version() == 0 ? key(event) : key(event) + " (version " + event.version() + ")")
                .row(
                        Tone.QUIET.of("Source"),
                        event.source() + (whole.filter(Event::incoming).isPresent() ? " (through an inbox)" : ""))
                .row(Tone.QUIET.of("Time"), Words.moment(event.time(), now))
                .row(
                        Tone.QUIET.of("Position"),
                        event.position() == 0
                                ? "none yet, so its payload cannot be shown"
                                : String.valueOf(event.position()));
        whole.ifPresent(found -> {
            Credentials.hidden(found.headers())
                    .forEach((name, value) -> table.row(Tone.QUIET.of("Header"), name + ": " + value));
            table.row(Tone.QUIET.of("Payload"), found.contentType() + ", " + Words.bytes(found.payload().length));
        });
        out.table(table);
        whole.ifPresent(found -> Payloads.show(out, found.payload()));
    }
}
