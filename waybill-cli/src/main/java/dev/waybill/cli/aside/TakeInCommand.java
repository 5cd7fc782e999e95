package dev.waybill.cli.aside;

import dev.waybill.Inbox;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.SchemasOption;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "take-in",
        description =
                "Reads messages again, whatever their age, and makes events of them. Exits with 1 if one stays unreadable.",
        footer = {
            "%nAn inbox's settings are in its application, so this reads CloudEvents unless --read says otherwise."
                    + " Give it the fields that the inbox has: with another id or source, a later repeat is not recognised.",
            "%nExamples:",
            "  waybill set-aside take-in 7",
            "  waybill set-aside take-in --inbox shop \\",
            "    --read id=json:/order/id --read type=constant:order.placed"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class TakeInCommand extends RiskyCommand implements TakesTenant {

    private static final Map<String, BiFunction<Inbox, Inbox.Field, Inbox>> PARTS = Map.of(
            "id",
            Inbox::id,
            "type",
            Inbox::type,
            "key",
            Inbox::key,
            "version",
            Inbox::version,
            "source",
            Inbox::source,
            "time",
            Inbox::time,
            "tenant",
            Inbox::tenant);

    private static final Map<String, Function<String, Inbox.Field>> PLACES =
            Map.of("header", Inbox.Field::header, "json", Inbox.Field::json, "constant", Inbox.Field::constant);

    @Mixin
    private Messages messages;

    @Option(
            names = "--read",
            paramLabel = "PART=PLACE",
            description =
                    "Where the id, type, key, version, source, time or tenant is: header:NAME, json:/POINTER or constant:TEXT.")
    private Map<String, String> fields = new LinkedHashMap<>();

    @Option(names = "--drop-stale", description = "The inbox drops messages whose version it has passed.")
    private boolean dropStale;

    @Option(
            names = "--trust-tenant",
            negatable = true,
            description = "Whether the inbox gives each event the tenant that its sender names.")
    private @Nullable Boolean trustTenant;

    @Mixin
    private SchemasOption schemas;

    @Override
    protected void checkUsage() {
        messages.checkUsage();
        if (trustTenant != null && fields.containsKey("tenant")) {
            throw CommandFailure.usage(
                    "Say where the tenant is with --read, or whether to trust the sender's, and not both.");
        }
    }

    @Override
    protected int change(Operations operations) {
        List<SetAside> chosen = messages.chosen(operations);
        if (chosen.isEmpty()) {
            return done(Map.of("messages", List.of()), Messages.noneInInbox(tenant));
        }
        requireTenantSettled(chosen);
        WaybillBuilder builder = schemas.applyTo(installation.builder(pool));
        chosen.stream().map(SetAside::inbox).distinct().forEach(name -> builder.inbox(inbox(name)));
        String plan = "This will read " + Messages.describe(chosen)
                + (fields.isEmpty() ? " as CloudEvents" : " by the given fields")
                + ". One that is older than the claim window is applied again if it came before,"
                + " and one whose id is another event's gets an id of its own.";
        if (!agreed(
                plan,
                Map.of(
                        "messages",
                        chosen.stream().map(each -> Map.of("id", each.id())).toList()))) {
            return ExitStatus.DONE;
        }
        List<Result> results;
        try (Waybill node = builder.start()) {
            Operations onNode = tenant.narrow(node.operations()).as(actor());
            results = out.during(
                    "Taking in",
                    () -> chosen.stream().map(each -> takeIn(onNode, each.id())).toList());
        }
        results.forEach(result -> out.paragraph("", result.sentence()));
        long left = results.stream()
                .filter(result -> result.outcome() == Intake.Outcome.SET_ASIDE)
                .count();
        done(
                Map.of("messages", results.stream().map(Result::json).toList()),
                "Dealt with " + (results.size() - left) + " of " + Words.count(results.size(), "message") + ".");
        return left == 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** A guess would either apply the event outside its tenant, or let a sender choose one. */
    private void requireTenantSettled(List<SetAside> chosen) {
        for (SetAside each : chosen) {
            if (each.tenant() != null && !each.waiting() && trustTenant == null && !fields.containsKey("tenant")) {
                throw CommandFailure.usage(
                        "Message " + each.id() + " names the tenant " + each.tenant()
                                + ". Say what its inbox does with that: --trust-tenant, --no-trust-tenant or --read tenant=PLACE.");
            }
        }
    }

    private Inbox inbox(String name) {
        Inbox inbox = dropStale ? Inbox.named(name).dropStale() : Inbox.named(name);
        fields.forEach((part, place) -> {
            String[] halves = place.split(":", 2);
            BiFunction<Inbox, Inbox.Field, Inbox> setter = PARTS.get(part);
            Function<String, Inbox.Field> field = PLACES.get(halves[0]);
            if (setter == null || field == null || halves.length < 2) {
                throw CommandFailure.usage(
                        "--read takes id, type, key, version, source, time or tenant, then =, then header:NAME, json:/POINTER or constant:TEXT.");
            }
            Objects.requireNonNull(setter.apply(inbox, field.apply(halves[1])));
        });
        return Boolean.TRUE.equals(trustTenant) ? inbox.trustTenant() : inbox;
    }

    private static Result takeIn(Operations operations, long id) {
        try {
            Intake.Outcome outcome = operations.takeIn(id).orElse(null);
            return new Result(
                    id, outcome, "Message " + id + ": " + (outcome == null ? "already gone" : Words.of(outcome)) + ".");
        } catch (IllegalStateException unreadable) {
            return new Result(id, Intake.Outcome.SET_ASIDE, String.valueOf(unreadable.getMessage()));
        }
    }

    private record Result(long id, Intake.@Nullable Outcome outcome, String sentence) {
        Map<String, ?> json() {
            return Json.object("id", id, "outcome", outcome, "text", sentence);
        }
    }
}
