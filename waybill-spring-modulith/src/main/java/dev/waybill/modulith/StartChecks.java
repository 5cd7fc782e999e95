package dev.waybill.modulith;

import dev.waybill.SetupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.modulith.events.EventExternalized;
import org.springframework.modulith.events.ExternalizationMode;
import org.springframework.modulith.events.core.EventPublicationRepository;

/** Looks for what the switch to Waybill would leave behind unnoticed. Spring has registered the listener methods by now. */
record StartChecks(Takeover takeover, ConfigurableApplicationContext context) implements SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(StartChecks.class);

    @Override
    public void afterSingletonsInstantiated() {
        if (!takeover.taken().isEmpty()) {
            refuseListenersToSends();
            context.getBeanProvider(EventPublicationRepository.class).ifUnique(StartChecks::reportIncomplete);
        }
    }

    /** Modulith's notice holds the event's object, which is gone by the time of the send. */
    private void refuseListenersToSends() {
        for (Object listener : ((AbstractApplicationContext) context).getApplicationListeners()) {
            // An adapter's text is its method's signature.
            if (listener instanceof ApplicationListenerMethodAdapter
                    && listener.toString().contains("(" + EventExternalized.class.getName())) {
                throw new SetupException("The listener " + listener + " would never be called, because Waybill"
                        + " publishes no EventExternalized. Remove it, or keep Modulith's own sending with "
                        + ExternalizationMode.PROPERTY + "=module-listener.");
            }
        }
    }

    private static void reportIncomplete(EventPublicationRepository registry) {
        try {
            long unsent = registry.findIncompletePublications().stream()
                    .filter(each -> each.getTargetIdentifier().getValue().startsWith(Transport.MODULITH))
                    .count();
            if (unsent > 0) {
                log.warn(
                        "Spring Modulith's registry has {} incomplete publications for a broker, which Waybill does not"
                                + " send. Once no older instance runs, start once with"
                                + " spring.modulith.events.republish-outstanding-events-on-restart=true, and without {}.",
                        unsent,
                        ExternalizationMode.PROPERTY);
            }
        } catch (RuntimeException e) {
            log.warn("Could not look for events that Spring Modulith has yet to send to a broker.", e);
        }
    }
}
