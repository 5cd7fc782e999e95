package dev.waybill.modulith;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.fields.MarkedValues.Marked;
import dev.waybill.spring.internal.StartersNode;
import dev.waybill.spring.internal.transaction.TransactionTracker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.messaging.Message;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.Externalized;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Selects, maps, routes and converts an event in the transaction that publishes it, and stores one finished message for
 * each broker. Like the starter's bridge it is no bean, so that it still works while the context closes.
 */
final class Recorder implements ApplicationListener<ApplicationEvent>, Ordered {

    /** A header by which the application orders messages, in place of their keys. */
    private static final String ORDER_HEADER = "waybill-order-key";

    /** What fits in one of Waybill's keys beside the prefix and the longest tenant. */
    private static final Pattern READABLE_KEY = Pattern.compile("[ -~]{1,120}");

    private static final ObjectMapper IDS = new ObjectMapper().registerModule(new Jdk8Module());

    private final Map<Transport, Broker> brokers;
    private final EventExternalizationConfiguration configuration;
    private final Waybill waybill;
    private final StartersNode node;
    private final StandardEvaluationContext expressions = new StandardEvaluationContext();

    Recorder(Map<Transport, Broker> brokers, ApplicationContext context) {
        this.brokers = brokers;
        this.configuration = context.getBean(EventExternalizationConfiguration.class);
        this.waybill = context.getBean(Waybill.class);
        this.node = context.getBean(StartersNode.class);
        expressions.setBeanResolver(new BeanFactoryResolver(context));
    }

    @Override
    public void onApplicationEvent(ApplicationEvent published) {
        Object event = published instanceof PayloadApplicationEvent<?> wrapper ? wrapper.getPayload() : published;
        try {
            if (!configuration.supports(event)) {
                return;
            }
            if (published.getSource() instanceof TransactionContext) {
                throw new IllegalStateException("Waybill cannot store an externalized event in a reactive transaction."
                        + " Publish it in a JDBC or JPA one, or leave the sending to Modulith with"
                        + " spring.modulith.events.externalization.mode=module-listener.");
            }
            List<NewEvent> messages = messagesFor(event);
            if (TransactionSynchronizationManager.isActualTransactionActive()) {
                waybill.publishAll(messages);
            } else {
                // There is no work to commit with, and Modulith does not refuse such an event either.
                waybill.inTransaction(own -> own.publishAll(messages));
            }
        } catch (RuntimeException e) {
            // The multicaster's error handler may keep it from the publisher.
            TransactionTracker.failCurrent(e);
            throw e;
        }
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /** First, so that an event precedes those that other listeners publish in answer to it. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private List<NewEvent> messagesFor(Object event) {
        Object payload = configuration.map(event);
        Routing routing = Routing.of(configuration.determineTarget(event), expressions, event, payload);
        Map<String, Object> headers = configuration.getHeadersFor(payload);
        Object orderedBy = (payload instanceof Message<?> own ? own.getHeaders() : headers).get(ORDER_HEADER);

        // A mapping may copy a marked value into a class that has no marks.
        List<Object> contents = List.of(contentOf(event), contentOf(payload));
        List<Marked> sensitive = MarkedValues.in(contents);
        // With a keyring all are sealed, since a schema may mark what the class does not.
        boolean seals = node.hasKeyring();
        if (!seals && !sensitive.isEmpty()) {
            throw new SetupException(sensitive.get(0).member() + " is @Sensitive, and this node has no keyring to seal"
                    + " the externalized event with. Add waybill-schema, and set waybill.keyring.");
        }

        Set<String> subjects = seals ? subjectsIn(contents) : Set.of();
        List<NewEvent> events = new ArrayList<>();
        brokers.forEach((transport, broker) -> {
            StoredMessage message = broker.convert(routing.target(), routing.key(), payload, headers);
            NewEvent stored = seals
                    ? NewEvent.of(transport.sealedType, SealedMessage.of(message.json(), subjects))
                    : NewEvent.bytes(transport.type, "application/json", message.json());
            String order = orderKey(
                    orderedBy == null ? message.key() : orderedBy.toString().getBytes(UTF_8), event, sensitive);
            // The prefix leaves the versions of the application's own keys alone.
            events.add((order == null ? stored : stored.withKey(transport.type + ":" + order))
                    .withHeader("modulith-event", event.getClass().getName()));
        });
        return events;
    }

    private @Nullable String orderKey(byte @Nullable [] key, Object event, List<Marked> sensitive) {
        if (configuration.serializeExternalization()) {
            return "*";
        }
        if (key == null || key.length == 0) {
            return null;
        }
        String text = new String(key, UTF_8);
        for (Marked marked : sensitive) {
            if (marked.isQuotedBy(text, StoredMessage.CODEC) && !isConstantOf(event, text)) {
                throw new IllegalArgumentException("The key of this externalized event holds " + marked.member()
                        + ", which is @Sensitive, and keys are stored in the clear. Key it by an id.");
            }
        }
        return READABLE_KEY.matcher(text).matches()
                ? text
                : UUID.nameUUIDFromBytes(key).toString();
    }

    /** A key that stands in the code tells nothing of one event. */
    private static boolean isConstantOf(Object event, String key) {
        Externalized declared = AnnotatedElementUtils.findMergedAnnotation(event.getClass(), Externalized.class);
        return declared != null && declared.value().endsWith("::" + key);
    }

    private static Object contentOf(Object payload) {
        return payload instanceof Message<?> message ? message.getPayload() : payload;
    }

    /** Each id as JSON has it, which is how Waybill knows a subject. */
    private static Set<String> subjectsIn(Object contents) {
        Set<String> subjects = new TreeSet<>();
        for (Object subject : MarkedValues.subjectsIn(contents)) {
            JsonNode id = IDS.valueToTree(subject);
            if (id.isContainerNode()) {
                throw new IllegalArgumentException("A @Subject is text or a number, and Jackson writes "
                        + subject.getClass().getName() + " as neither. Give it a @JsonValue.");
            }
            if (!id.isNull()) {
                subjects.add(id.asText());
            }
        }
        return subjects;
    }
}
