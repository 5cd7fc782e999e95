package dev.waybill.cli.sealing;

import dev.waybill.EventName;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what an erasure has done or would do, and what it has not reached. */
record ErasureReport(Output out, Erasure erasure, boolean dryRun, boolean force) {

    private static final int MAX_LISTED = 20;

    /** Returns the exit status. */
    int print(String whose, boolean ofSubject) {
        out.json(Json.with(erasure, "dryRun", dryRun, "forced", force));
        out.paragraph(
                "",
                (dryRun ? "It would erase" : "Erased") + " the sensitive values of "
                        + Words.count(erasure.erased().size(), "event") + whose + ".");
        Set<EventName> erased = Set.copyOf(erasure.erased());
        Map<Boolean, List<EventName>> undelivered = erasure.undelivered().stream()
                .collect(Collectors.partitioningBy(name -> force || erased.contains(name)));
        List<EventName> waiting = undelivered.getOrDefault(false, List.of());
        list("Not delivered yet, and erased all the same:", undelivered.getOrDefault(true, List.of()));
        list("Not delivered yet, and left:", waiting);
        if (!erasure.setAside().isEmpty()) {
            out.paragraph(
                    "",
                    "Set aside, and " + (force ? "erased all the same" : "left") + ": the messages "
                            + erasure.setAside() + ".");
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
                            + (ofSubject ? "" : " without index entries")
                            + ", which may be theirs. `waybill keys verify` says why; --key needs no keyring.");
        }
        if (ofSubject) {
            printKeys();
        }
        boolean left = !waiting.isEmpty() || !(force || erasure.setAside().isEmpty());
        if (left) {
            out.paragraph("", "Erase again once they are dealt with, or give --force.");
        }
        return left || !erasure.unopened().isEmpty() ? ExitStatus.FAILED : ExitStatus.DONE;
    }

    private void printKeys() {
        String keys = erasure.keys().size() > MAX_LISTED
                ? Words.count(erasure.keys().size(), "key")
                : "the subject's " + (erasure.keys().size() == 1 ? "key " : "keys ")
                        + String.join(", ", erasure.keys());
        if (erasure.keys().isEmpty()) {
            out.paragraph("", "There is no key to destroy. A subject's id must match exactly, in case and spaces too.");
        } else if (erasure.keysDestroyed()) {
            out.paragraph(
                    "",
                    (dryRun ? "It would destroy " : "Destroyed ") + keys
                            + ". Without that, no copy of those values opens: in a broker, at another service, in your"
                            + " own tables or in a backup of the events.");
            out.paragraph(
                    "",
                    "Not closed: backups of the key store from before the erasure. They can be opened until every sealing"
                            + " key that the keyring has today is retired, and gone from its backups.");
        } else {
            out.paragraph(
                    "", "What is left needs " + keys + ". Until that is destroyed, every copy elsewhere still opens.");
        }
        out.paragraph(
                "",
                "Not closed: copies elsewhere of what another key has sealed, such as events from before their type had"
                        + " a subject, and set-aside messages."
                        + (erasure.older().isEmpty()
                                ? " It found no such event, but cannot see those that were pruned or erased before."
                                : ""));
        list("This database knows of these:", erasure.older());
    }

    private void list(String heading, List<EventName> events) {
        if (events.isEmpty()) {
            return;
        }
        out.paragraph("", heading);
        Table table = new Table("ID", "TYPE", "SOURCE");
        events.stream().limit(MAX_LISTED).forEach(name -> table.row(name.id(), name.type(), name.source()));
        out.table(table);
        if (events.size() > MAX_LISTED) {
            out.line("and " + Words.number(events.size() - MAX_LISTED) + " more, which --json lists.");
        }
    }
}
