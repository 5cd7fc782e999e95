package dev.waybill.cli.sealing;

import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Confirmation;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Erases one person's sealed values. */
@Command(
        name = "erase",
        description = {
            "Removes a person's sensitive values and index entries from all that Waybill stores.",
            "It cannot reach brokers, consumers or backups. It exits with 1 if anything of theirs was left."
        },
        footer = {
            "%nExamples:",
            "  waybill erase --key customer-42 --reason 'Request 2026-118'",
            "  waybill erase --field taxId=- --keyring keyring.json --dry-run"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class EraseCommand extends DataCommand implements TakesTenant {

    private static final int MAX_LISTED = 20;

    @Option(names = "--key", paramLabel = "KEY", description = "The events with this key.")
    private @Nullable String key;

    @Option(names = "--field", paramLabel = "NAME=VALUE", description = FieldValue.HELP)
    private @Nullable String field;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for the record. Do not name the person.")
    private String reason = "A request for erasure.";

    @Option(
            names = "--force",
            description = "Also erase events that are not delivered yet, and delete the person's set-aside messages.")
    private boolean force;

    @Option(names = "--dry-run", description = "Say what would be erased, and change nothing.")
    private boolean dryRun;

    @Mixin
    private KeyringOption keyring;

    @Mixin
    private Confirmation confirmation;

    @Override
    protected void checkUsage() {
        if ((key == null) == (field == null)) {
            throw CommandFailure.usage("Say whose data with either --key or --field.");
        }
    }

    @Override
    int run(PersonalData data) {
        Person person = tenant.narrow(
                key != null
                        ? Person.withKey(key)
                        : FieldValue.person(Objects.requireNonNull(field), keyring, out.terminal()));
        Undelivered undelivered = force ? Undelivered.ERASE : Undelivered.LEAVE;
        Erasure plan = out.during("Looking for the events", () -> data.preview(person, undelivered));
        if (dryRun) {
            return report(plan);
        }
        if (!plan.erased().isEmpty() || (force && !plan.setAside().isEmpty())) {
            confirmation.require("This erases the sensitive values of "
                    + Words.count(plan.erased().size(), "event") + ", for good."
                    + (force
                            ? " " + Words.number(plan.undelivered().size())
                                    + " of them will be delivered without, and it deletes or erases "
                                    + Words.count(plan.setAside().size(), "set-aside message") + "."
                            : "")
                    + tenant.reach());
        }
        return report(out.during("Erasing", () -> data.erase(person, undelivered, reason)));
    }

    private int report(Erasure erasure) {
        out.json(Json.with(erasure, "dryRun", dryRun, "forced", force));
        out.paragraph(
                "",
                (dryRun ? "It would erase" : "Erased") + " the sensitive values of "
                        + Words.count(erasure.erased().size(), "event") + tenant.phrase() + ".");
        String fate = force ? "erased all the same" : "left";
        if (!erasure.undelivered().isEmpty()) {
            out.paragraph("", "Not delivered yet, and " + fate + ":");
            Table table = new Table("ID", "TYPE", "SOURCE");
            erasure.undelivered().stream()
                    .limit(MAX_LISTED)
                    .forEach(name -> table.row(name.id(), name.type(), name.source()));
            out.table(table);
            if (erasure.undelivered().size() > MAX_LISTED) {
                out.line("and " + Words.number(erasure.undelivered().size() - MAX_LISTED)
                        + " more, which --json lists.");
            }
        }
        if (!erasure.setAside().isEmpty()) {
            out.paragraph("", "Set aside, and " + fate + ": the messages " + erasure.setAside() + ".");
        }
        if (!erasure.unattributed().isEmpty()) {
            out.paragraph(
                    "",
                    "It cannot be told whose the set-aside messages " + erasure.unattributed()
                            + " are. Take them in, or discard them.");
        }
        if (!erasure.unopened().isEmpty()) {
            out.paragraph(
                    "",
                    "This keyring does not open "
                            + Words.count(erasure.unopened().size(), "event")
                            + " without index entries, which may be theirs. `waybill keys verify` says why; --key needs no keyring.");
        }
        boolean left = !force
                && !(erasure.undelivered().isEmpty() && erasure.setAside().isEmpty());
        if (left) {
            out.paragraph("", "Erase again once they are dealt with, or give --force.");
        }
        return left || !erasure.unopened().isEmpty() ? ExitStatus.FAILED : ExitStatus.DONE;
    }
}
