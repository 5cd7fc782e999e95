package dev.waybill.cli.sealing;

import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Confirmation;
import dev.waybill.cli.output.Words;
import dev.waybill.schema.Keyring;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Erases one person's sealed values. */
@Command(
        name = "erase",
        description = {
            "Removes a person's sensitive values and index entries from all that Waybill stores.",
            "With --subject it also destroys their key, so that no copy elsewhere opens. --key and --field cannot reach"
                    + " brokers, consumers or backups. It exits with 1 if anything of theirs was left."
        },
        footer = {
            "%nExamples:",
            "  waybill erase --subject customer-42 --keyring keyring.json --reason 'Request 2026-118'",
            "  waybill erase --key customer-42",
            "  waybill erase --field taxId=- --keyring keyring.json --dry-run"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class EraseCommand extends DataCommand implements TakesTenant {

    @Option(names = "--subject", paramLabel = "ID", description = FieldValue.SUBJECT_HELP)
    private @Nullable String subject;

    @Option(names = "--key", paramLabel = "KEY", description = "The events with this key.")
    private @Nullable String key;

    @Option(names = "--field", paramLabel = "NAME=VALUE", description = FieldValue.HELP)
    private @Nullable String field;

    @Option(
            names = "--again",
            paramLabel = "FILE",
            description = "After a restore: destroy again the keys that `waybill keys erased` has listed in this file.")
    private @Nullable Path again;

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
        if (Stream.of(subject, key, field, again).filter(Objects::nonNull).count() != 1) {
            throw CommandFailure.usage("Say whose data with one of --subject, --key or --field, or give --again.");
        }
        if (again != null && (dryRun || tenant.name() != null)) {
            throw CommandFailure.usage("--again takes neither --dry-run nor --tenant: the keys say whose they were.");
        }
    }

    @Override
    int run(PersonalData data) {
        if (again != null) {
            return eraseAgain(data, idsIn(again));
        }
        Person person = tenant.narrow(person());
        Undelivered undelivered = force ? Undelivered.ERASE : Undelivered.LEAVE;
        Erasure plan = out.during("Looking for the events", () -> data.preview(person, undelivered));
        if (dryRun) {
            return report(plan);
        }
        if (!plan.erased().isEmpty()
                || !plan.keys().isEmpty()
                || (force && !plan.setAside().isEmpty())) {
            confirmation.require("This erases the sensitive values of "
                    + Words.count(plan.erased().size(), "event") + ", for good."
                    + (plan.keys().isEmpty()
                            ? ""
                            : " It destroys the subject's key" + (force ? "" : " unless an event still needs it")
                                    + ", and with it their values in every copy and in your own tables.")
                    + (force
                            ? " " + Words.number(plan.undelivered().size())
                                    + " of the events will be delivered without, and it deletes or erases "
                                    + Words.count(plan.setAside().size(), "set-aside message") + "."
                            : "")
                    + tenant.reach());
        }
        return report(out.during("Erasing", () -> data.erase(person, undelivered, reason)));
    }

    private Person person() {
        if (subject != null) {
            return FieldValue.subject(subject, keyring, out.terminal());
        }
        return key != null
                ? Person.withKey(key)
                : FieldValue.person(Objects.requireNonNull(field), keyring, out.terminal());
    }

    private int eraseAgain(PersonalData data, List<String> ids) {
        Keyring keys = keyring.load();
        confirmation.require("This destroys " + Words.count(ids.size(), "key")
                + ", and erases the values under them from every event, delivered or not.");
        Erasure erasure = out.during("Erasing", () -> data.eraseAgain(ids, keys, reason));
        int status = new ErasureReport(out, erasure, false, true).print("", false);
        out.paragraph("", "Destroyed " + Words.count(erasure.keys().size(), "key") + ".");
        return status;
    }

    private int report(Erasure erasure) {
        return new ErasureReport(out, erasure, dryRun, force).print(tenant.phrase(), subject != null);
    }

    private static List<String> idsIn(Path file) {
        try (BufferedReader lines = new BufferedReader(new UnicodeReader(Files.newInputStream(file)))) {
            return lines.lines()
                    .map(line -> line.strip().toLowerCase(Locale.ROOT))
                    .filter(line -> !line.isEmpty())
                    .distinct()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw CommandFailure.usage("Could not read " + file + " as text: " + e.getMessage());
        }
    }
}
