package dev.waybill.internal.node;

import dev.waybill.Operations;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.deliver.endpoints.EndpointWorkers;
import dev.waybill.internal.deliver.external.ExternalWorkers;
import dev.waybill.internal.deliver.lane.DeliveryContext;
import dev.waybill.internal.deliver.lane.Workers;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.manual.ManualDatabase;
import dev.waybill.internal.pruning.PruningJob;
import dev.waybill.internal.publish.Publisher;
import dev.waybill.internal.recurring.ScheduleJob;
import dev.waybill.internal.sequence.Announcer;
import dev.waybill.internal.sequence.ConsistencyCheck;
import dev.waybill.internal.sequence.FeedListener;
import dev.waybill.internal.sequence.LogTail;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.Polling;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.sequence.SequencerLoop;
import dev.waybill.internal.sequence.SequencerQueue;
import dev.waybill.internal.sequence.WakeUpListener;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's background work in one database. */
final class Jobs {

    private static final Logger log = LoggerFactory.getLogger(Jobs.class);

    /** A tenant's database that has not answered for so long is not waited for in a drain. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    /** Sources' own threads are background work too, and may not take all of the node's share. */
    final Connections forSources;

    /** Not null if a test does this work, in which case none of it starts. */
    final @Nullable ManualDatabase manual;

    private final BacklogCheck backlogCheck;
    private final Workers transactional;
    private final ExternalWorkers external;
    private final EndpointWorkers endpoints;
    private final SequencerLoop sequencer;
    private final @Nullable WakeUpListener wakeUps;
    private final @Nullable FeedListener feed;
    private final @Nullable PruningJob pruning;
    private final ScheduleJob schedules;

    private final boolean isTenants;

    /** If so, a silence may only mean that a listener has the last connection. */
    private final boolean listenersMayTakeAll;

    private final AtomicBoolean drained = new AtomicBoolean();
    private boolean draining;

    Jobs(
            Settings settings,
            ConnectionPlan plan,
            Installation installation,
            Publisher publisher,
            SequencerQueue queue,
            Messages messages,
            Operations operations,
            Threading threading,
            Allowances allowances) {
        isTenants = settings.isTenants();
        listenersMayTakeAll = plan.workers() == plan.shared();
        Store store = installation.store();
        Map<Integer, Subscription> served = settings.publishOnly() ? Map.of() : installation.subscriptions();
        Connections shared =
                Databases.connections(settings.dataSource(), settings).part(plan.shared());
        forSources = shared.part(Math.max(1, plan.shared() / 2));
        backlogCheck = new BacklogCheck(installation, served, settings.rules() != null, shared);

        Map<Integer, Subscription> inLanes = new HashMap<>(only(TransactionalSubscription.class, served));
        inLanes.putAll(only(RelaySubscription.class, served));
        endpoints = new EndpointWorkers(
                new EndpointWorkers.Context(store, shared, installation.pipeline(), queue::pollEverywhere),
                only(RelaySubscription.class, served),
                threading,
                allowances::ofRelay);
        DeliveryContext lanes = new DeliveryContext(
                store,
                shared,
                publisher,
                installation.pipeline(),
                settings.transactionManager(),
                queue::tellOthers,
                queue::pollEverywhere,
                endpoints::wake);
        ExternalWorkers.Context calls = new ExternalWorkers.Context(
                store,
                shared,
                installation.pipeline(),
                queue::tellOthers,
                queue::pollEverywhere,
                name -> pause(operations, name));
        LogTail tail = new LogTail();
        transactional = new Workers(lanes, inLanes, plan.workers(), tail, threading.forLanes());
        external = new ExternalWorkers(calls, only(ExternalSubscription.class, served), threading, allowances::of);
        Polling polling = new Polling(settings.pollInterval(), queue);
        if (settings.isTenants()) {
            polling.neverLookBetweenPolls();
        }
        feed = settings.changeFeed() == null || settings.publishOnly()
                ? null
                : new FeedListener(settings.changeFeed(), store.schema().names(), polling);
        SequencerLoop.Tasks tasks = settings.publishOnly()
                ? new Announcer(store.log(), queue, messages)
                : new Sequencer(
                        store,
                        queue,
                        messages,
                        List.of(transactional.lanes(), external, endpoints),
                        tail,
                        polling,
                        new ConsistencyCheck(store));
        sequencer = new SequencerLoop(store.log(), shared, messages, queue, tasks, threading);
        pruning = settings.publishOnly()
                ? null
                : new PruningJob(
                        store,
                        installation.inboxContext().release(),
                        queue::committed,
                        shared,
                        installation.shortestRetention(),
                        threading);
        schedules = new ScheduleJob(
                settings.publishOnly() ? List.of() : settings.schedules(),
                store,
                shared,
                publisher,
                settings.pollInterval(),
                threading);

        Connections lasting = Databases.connections(
                Objects.requireNonNullElse(settings.wakeUpDataSource(), settings.dataSource()), settings);
        wakeUps = served.isEmpty() || !plan.listens()
                ? null
                : new WakeUpListener(store.sessions(), lasting, shared, queue, messages, polling);
        if (!served.isEmpty()
                && !plan.listens()
                && store.sessions().carriesMessages()
                && feed == null
                && !settings.isTenants()) {
            log.warn("Events from other nodes will be found by polling only, because Waybill may hold fewer than 3"
                    + " connections. Enlarge the pool or maxConnections, or give a wakeUpDataSource.");
        }

        manual = settings.manualDelivery() == null
                ? null
                : new ManualDatabase(settings.subscriptions(), !settings.publishOnly(), lanes, calls, messages);
    }

    void start() {
        if (manual != null) {
            return;
        }
        backlogCheck.run();
        startUnlessDraining();
    }

    private synchronized void startUnlessDraining() {
        if (draining) {
            return;
        }
        external.start();
        endpoints.start();
        sequencer.start();
        schedules.start();
        if (wakeUps != null) {
            wakeUps.start();
        }
        if (feed != null) {
            feed.start();
        }
        if (pruning != null) {
            pruning.start();
        }
    }

    /** Starts no more runs and calls. */
    synchronized void beginDrain() {
        draining = true;
        schedules.beginStop();
        external.beginStop();
        endpoints.beginStop();
        transactional.beginStop();
    }

    /** All kinds of subscription drain at once, under one deadline. */
    void drain(Duration timeout) {
        if (drained.getAndSet(true)) {
            return;
        }
        long began = System.nanoTime();
        beginDrain();
        if (isTenants && fallsSilent(began + timeout.toNanos())) {
            sequencer.abandon();
            external.abandon();
            endpoints.finishStop(Duration.ZERO);
            transactional.stop(Duration.ZERO);
        } else {
            transactional.stop(timeout.minusNanos(System.nanoTime() - began));
            external.finishStop(timeout.minusNanos(System.nanoTime() - began));
            endpoints.finishStop(timeout.minusNanos(System.nanoTime() - began));
        }
    }

    /** Waits for the listeners. An external call is waited for in any case, since it cannot be rolled back. */
    private boolean fallsSilent(long deadline) {
        while (deadline - System.nanoTime() > LOOK_AGAIN.toNanos()
                && !Thread.currentThread().isInterrupted()
                && !(transactional.awaitEnd(LOOK_AGAIN) && external.awaitEnd(LOOK_AGAIN))) {
            if (sequencer.isUnansweredFor(SILENCE)
                    && !external.isCalling()
                    && !(listenersMayTakeAll && transactional.isCalling())) {
                return true;
            }
        }
        return false;
    }

    /** The sequencer stops last, so that it can announce what the draining listeners published. */
    void stop() {
        external.giveTotalsBack();
        schedules.stop();
        if (pruning != null) {
            pruning.stop();
        }
        if (wakeUps != null) {
            wakeUps.stop();
        }
        if (feed != null) {
            feed.stop();
        }
        sequencer.stop();
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>(sequencer.problem().stream().toList());
        problems.addAll(transactional.problems());
        problems.addAll(external.problems());
        problems.addAll(endpoints.problems());
        return problems;
    }

    private static void pause(Operations operations, String subscription) {
        try {
            operations.as("waybill").pause(subscription);
            log.error(
                    "The listener {} says that its service is gone, and is paused until it is resumed.", subscription);
        } catch (IllegalArgumentException removed) {
            log.debug("A subscription was removed before it could be paused.", removed);
        }
    }

    private static <S> Map<Integer, S> only(Class<S> kind, Map<Integer, Subscription> subscriptions) {
        Map<Integer, S> some = new HashMap<>();
        subscriptions.forEach((id, subscription) -> {
            if (kind.isInstance(subscription)) {
                some.put(id, kind.cast(subscription));
            }
        });
        return some;
    }
}
