package dev.waybill.spring.internal.listener;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.settings.listener.Assembly;
import dev.waybill.settings.listener.Framework;
import dev.waybill.settings.listener.Signature;
import dev.waybill.spi.HostedWaybill;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.format.annotation.DurationFormat;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** The application's listener methods, as far as its beans' classes are known now. */
public final class AnnotatedListeners {

    private static final Logger log = LoggerFactory.getLogger(AnnotatedListeners.class);
    private static final Pattern TEST_RUNNER = Pattern.compile("org\\.(junit|testng|springframework\\.test)\\.");

    private final ConfigurableListableBeanFactory beans;
    private final List<BeanMethod> methods;
    private final List<BeanCall> calls = new ArrayList<>();

    public AnnotatedListeners(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.methods = Scanner.scan(beans);
    }

    public void addTo(WaybillBuilder builder, UnaryOperator<String> placeholders) {
        Assembly.addTo(builder, methods, new Framework<>(placeholders, AnnotatedListeners::duration, this::call));
    }

    static Duration duration(String text) {
        return DurationFormatterUtils.detectAndParse(text, DurationFormat.Unit.MILLIS);
    }

    /** Once all beans exist: that each method can be called, and that none has turned up since. */
    public void verify() {
        calls.forEach(BeanCall::verify);
        Set<String> known = methods.stream().map(AnnotatedListeners::identity).collect(Collectors.toSet());
        for (BeanMethod method : Scanner.scan(beans)) {
            if (!known.contains(identity(method))) {
                throw method.mistake("was found too late: another bean used Waybill while it started, before the class"
                        + " of the bean " + method.beanName() + " was known. Make that class the return type of its"
                        + " @Bean method.");
            }
        }
    }

    /** For a context in which the starter made no node. A test's stand-in for one is not expected to call listeners. */
    public void requireNone() {
        if (methods.isEmpty()) {
            return;
        }
        Collection<Waybill> own = beans.getBeansOfType(Waybill.class).values();
        if (own.isEmpty()) {
            throw methods.get(0)
                    .mistake("would never be called, because Waybill runs in a parent context. Move its bean there.");
        }
        SetupException mistake = methods.get(0)
                .mistake("would never be called, because the application declares its own Waybill bean. Replace that"
                        + " bean with a WaybillCustomizer.");
        // By the stack, since a test's libraries may be shipped by mistake.
        boolean inTest = StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(
                        frame -> TEST_RUNNER.matcher(frame.getClassName()).lookingAt()));
        if (!inTest || own.stream().anyMatch(HostedWaybill.class::isInstance)) {
            throw mistake;
        }
        log.warn("{} In a test, with a mock or a fake, this is in order.", mistake.getMessage());
    }

    /** Gives each method's bean class, and the class of its payload. */
    public void forEach(BiConsumer<Class<?>, Class<?>> action) {
        methods.forEach(
                method -> action.accept(method.beanClass(), Signature.of(method).payloadClass()));
    }

    private BeanCall call(BeanMethod listener, Method method) {
        BeanCall call = new BeanCall(beans, listener, method);
        calls.add(call);
        return call;
    }

    /** The same whether the method was seen on the bean's interface or on its class. */
    private static String identity(BeanMethod method) {
        return method.beanName() + " " + method.method().getName() + " "
                + method.annotation().synthesize();
    }
}
