package dev.waybill.internal.inbox;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sends each message of a trusted tenant to that tenant's own database, if it has one. Each database commits by itself. */
record RoutingIntake(InboxSettings inbox, Inboxes.Elsewhere elsewhere, Intake here) implements Intake {

    private static final String HERE = "";

    @Override
    public List<Outcome> accept(List<IncomingMessage> messages) {
        if (elsewhere.isEmpty()) {
            return here.accept(messages);
        }
        Map<String, List<Integer>> byDatabase = new LinkedHashMap<>();
        for (int i = 0; i < messages.size(); i++) {
            byDatabase
                    .computeIfAbsent(databaseOf(messages.get(i)), tenant -> new ArrayList<>())
                    .add(i);
        }
        Outcome[] outcomes = new Outcome[messages.size()];
        WaybillException failure = null;
        for (Map.Entry<String, List<Integer>> part : byDatabase.entrySet()) {
            List<Integer> indexes = part.getValue();
            try {
                Intake intake = part.getKey().equals(HERE)
                        ? here
                        : elsewhere.inboxesOf(part.getKey()).stored(inbox);
                List<Outcome> own =
                        intake.accept(indexes.stream().map(messages::get).toList());
                for (int i = 0; i < indexes.size(); i++) {
                    outcomes[indexes.get(i)] = own.get(i);
                }
            } catch (WaybillException e) {
                // The other databases still get their messages, which are repeats when all are offered again.
                failure = Objects.requireNonNullElse(failure, e);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return Arrays.stream(outcomes).toList();
    }

    private String databaseOf(IncomingMessage message) {
        String tenant = Reading.markOf(inbox, HttpBinding.read(inbox, message)).tenant();
        return tenant != null && elsewhere.has(tenant) ? tenant : HERE;
    }
}
