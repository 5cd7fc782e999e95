package dev.waybill.dashboard.internal.changes;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Having a subscription read the log again. Where that repeats effects, the operator types its name. */
public final class ReplayLog extends Change {
    @Override
    public Set<String> parameters() {
        return Set.of("subscription", "position", "since", "rebuild", "confirm");
    }

    @Override
    public Preview preview(Visit visit) {
        Replay replay = replay(visit.params());
        Operations.ReplayPreview outlook = visit.operations().preview(replay);
        String name = replay.subscription();
        boolean repeats = repeats(visit, replay);
        String verb = replay.isRebuild() ? "Rebuild" : "Replay";
        List<String> consequences = new ArrayList<>(outlook.consequences());
        String question = verb + " " + name + visit.forWhom() + "?";
        if (outlook.mustPauseFirst()) {
            question = "Pause " + name + " before a rebuild";
            consequences.add(0, "It may have calls under way. Pause it, let them end, and ask again.");
        } else if (outlook.events() == 0) {
            question = "There is nothing to replay" + visit.forWhom();
        } else {
            consequences.addAll(visit.standstills(List.of(name)));
        }
        return new Preview(
                question,
                outlook.mustPauseFirst() ? 0 : outlook.events(),
                consequences,
                new Preview.Form(
                        verb,
                        repeats ? Preview.Asks.THE_NAME : Preview.Asks.A_CLICK,
                        visit.params().carriedTo("replay", "subscription", "position", "since", "rebuild"),
                        Links.subscription(name)));
    }

    @Override
    Done make(Visit visit) {
        Replay replay = replay(visit.params());
        String name = replay.subscription();
        if (repeats(visit, replay) && !visit.params().textOrEmpty("confirm").equals(name)) {
            throw new IllegalArgumentException("This repeats effects. To confirm it, give the name " + name + ".");
        }
        long events = visit.operations().preview(replay).events();
        visit.operations().replay(replay);
        return new Done(
                events,
                events == 0
                        ? "The replay brings " + name + " no event to run" + visit.forWhom() + "."
                        : name + " will run " + count(events, "event") + visit.forWhom() + ".",
                Links.subscription(name));
    }

    private static boolean repeats(Visit visit, Replay replay) {
        return replay.isRebuild() || visit.subscription(replay.subscription()).kind() == Status.Kind.RELAY;
    }

    private static Replay replay(Params params) {
        String name = params.required("subscription");
        Optional<Long> position = params.number("position");
        Optional<Instant> since = params.time("since");
        if (position.isPresent() == since.isPresent()) {
            throw Refusal.bad("Say where the replay begins: give either a time or a position.");
        }
        Replay replay = position.map(first -> Replay.from(name, first)).orElseGet(() -> Replay.from(name, since.get()));
        return params.isOn("rebuild") ? replay.rebuild() : replay;
    }
}
