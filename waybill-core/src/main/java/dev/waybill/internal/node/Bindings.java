package dev.waybill.internal.node;

import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.event.ReadBack;
import dev.waybill.internal.recurring.Recurrence;
import dev.waybill.internal.sealing.Protection;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.spi.EndpointTransport;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Looks at every class that the settings name, so that one that cannot be read or sealed stops the start. */
record Bindings(Settings settings, Protection protection, ReadBack readBack) {

    void check() {
        EventTypes types = settings.payloads().types();
        types.known().forEach((payloadClass, type) -> protection.learn(type, payloadClass));
        for (Subscription subscription : settings.subscriptions()) {
            if (subscription instanceof RelaySubscription relay) {
                checkSealedFields(relay);
                continue;
            }
            subscription.routes().all().forEach(route -> check(subscription, route));
            if (!subscription.terms().keepSealed() && !settings.publishOnly()) {
                protection.requireKeysFor(
                        subscription.name(), type -> subscription.routes().find(type) != null);
            }
        }
        requireUpcastersUsed();
    }

    /** Tries an occurrence of each, so that a mistake shows at the start and not in the night. */
    void checkSchedules(PublishPipeline pipeline) {
        for (Recurrence schedule : settings.schedules()) {
            NewEvent sample = schedule.event(schedule.after(Instant.EPOCH, null));
            Payloads.Label label = new Payloads.Label(schedule.type(), "application/json", null);
            try {
                pipeline.prepare(List.of(sample), Keys.Held.NOTHING);
                for (Subscription subscription : settings.subscriptions()) {
                    Routes.Matching route = subscription.routes().find(schedule.type());
                    if (route != null && !Payloads.isRaw(route.payloadClass())) {
                        settings.payloads().decode(label, (byte[]) sample.payload(), route.payloadClass());
                    }
                }
            } catch (RuntimeException e) {
                throw new SetupException(
                        "The schedule " + schedule.name() + " publishes a dev.waybill.Occurrence as " + schedule.type()
                                + ", without a tenant, and that does not fit. " + e.getMessage(),
                        e);
            }
        }
    }

    private void checkSealedFields(RelaySubscription relay) {
        EndpointTransport endpoints = relay.endpoints();
        if (endpoints == null || settings.publishOnly()) {
            return;
        }
        protection.firstSealedType(type -> relay.routes().find(type) != null).ifPresent(type -> {
            String what = "The relay " + relay.name() + " sends " + type + ", which has sensitive fields.";
            if (relay.isUndecidedOnSealedFields()) {
                throw new SetupException(what + " " + RelaySubscription.DECIDE_ON_SEALED_FIELDS);
            }
            if (endpoints.options().sealedFields() == EndpointTransport.SealedFields.OPEN
                    && protection.keyring() == null) {
                throw new SetupException(what + " It is to open them, and this node has no keyring.");
            }
        });
    }

    private void check(Subscription listener, Routes.Matching route) {
        Payloads payloads = settings.payloads();
        String pattern = route.pattern().text();
        if (Payloads.isRaw(route.payloadClass())) {
            return;
        }
        Map<String, Class<?>> classes = payloads.types().classesFor(route.pattern(), route.payloadClass());
        classes.forEach((type, payloadClass) -> {
            readBack.requireReadable(listener.name(), payloadClass, payloads.codecFor(type));
            if (listener.terms().keepSealed()) {
                return;
            }
            if (route.pattern().isExact() || !type.equals(pattern)) {
                protection.learnToRead(type, payloadClass);
            } else {
                protection.requireUnmarked(listener.name(), pattern, payloadClass);
            }
        });
    }

    /** Without a higher version, new events would be taken for old ones. */
    private void requireUpcastersUsed() {
        settings.payloads().upcasters().steps().keySet().forEach(step -> {
            int version = settings.payloads().types().latestVersionOf(step.type());
            boolean read = settings.subscriptions().stream()
                    .map(subscription -> subscription.routes().find(step.type()))
                    .anyMatch(route -> route != null && !Payloads.isRaw(route.payloadClass()));
            if (read && version <= step.from()) {
                throw new SetupException("There is an upcaster of " + step.type() + " from version " + step.from()
                        + ", and the type is at version " + version + ". Raise the version in its class's @EventType,"
                        + " or with the builder's typeVersion().");
            }
        });
    }
}
