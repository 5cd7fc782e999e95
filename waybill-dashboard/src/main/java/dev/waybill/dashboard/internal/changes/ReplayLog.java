package dev.waybill.dashboard.internal.changes;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.Replay;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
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
        long positions = visit.operations().replay(replay.dryRun());
        String name = replay.subscription();
        boolean repeats = repeats(visit, replay);
        String verb = replay.isRebuild() ? "Rebuild" : "Replay";
        String effect = replay.isRebuild()
                ? "Its claims, failures and skips of those events are forgotten. Every effect happens again."
                : repeats
                        ? "A relay keeps no claims. Every one of those events that it wants is sent again, unless skipped."
                        : "Its claims stop second effects. It gets only the events that it never had.";
        return new Preview(
                positions == 0 ? "There is nothing to replay" : verb + " " + name + visit.forWhom() + "?",
                positions,
                positions == 0
                        ? List.of(name + " has not read the log that far yet.")
                        : List.of(
                                "It goes back " + count(positions, "position") + " in the log"
                                        + (visit.tenant().isEmpty()
                                                ? "."
                                                : ", and reads only the tenant's events among them."),
                                effect),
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
        long positions = visit.operations().replay(replay);
        return new Done(
                positions,
                name + " went back " + count(positions, "position") + visit.forWhom() + ".",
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
