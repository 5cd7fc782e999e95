package dev.waybill.modulith;

import java.lang.reflect.Constructor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.expression.EvaluationContext;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.modulith.events.support.BrokerRouting;
import org.springframework.util.ClassUtils;

/** Where a message goes, with its expressions evaluated. */
record Routing(String target, @Nullable String key) {

    /** From 2.1.2 on, Modulith's expressions read the event and not its mapping. This constructor came with that. */
    private static final boolean BY_EVENT = Stream.of(ClassUtils.resolveClassName(
                            BrokerRouting.class.getPackageName() + ".EventExternalizerSupport",
                            BrokerRouting.class.getClassLoader())
                    .getDeclaredConstructors())
            .map(Constructor::getParameterTypes)
            .anyMatch(types -> List.of(types).contains(BeanFactory.class));

    static Routing of(RoutingTarget declared, EvaluationContext context, Object event, Object mapped) {
        return BY_EVENT ? ofEvent(declared, context, event) : ofMapping(declared, context, mapped);
    }

    static Routing ofEvent(RoutingTarget declared, EvaluationContext context, Object event) {
        Routing routing = ofMapping(declared, context, event);
        return declared.getKey() == null ? new Routing(routing.target, null) : routing;
    }

    private static Routing ofMapping(RoutingTarget declared, EvaluationContext context, Object mapped) {
        BrokerRouting routing = BrokerRouting.of(declared, context);
        return new Routing(routing.getTarget(mapped), routing.getKey(mapped));
    }
}
