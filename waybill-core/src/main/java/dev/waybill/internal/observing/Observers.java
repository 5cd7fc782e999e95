package dev.waybill.internal.observing;

import dev.waybill.Event;
import dev.waybill.internal.event.ReceivedEvent;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.spi.Observer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a node's observers. One that fails at counting does not stop the work. */
public final class Observers {

    private static final Logger log = LoggerFactory.getLogger(Observers.class);

    private final List<Observer> all;
    private final AtomicBoolean warned = new AtomicBoolean();

    public Observers(List<Observer> all) {
        this.all = List.copyOf(all);
    }

    public Map<String, String> headers(String type) {
        if (all.isEmpty()) {
            return Map.of();
        }
        Map<String, String> headers = new LinkedHashMap<>();
        all.forEach(observer -> headers.putAll(observer.headers(type)));
        return headers;
    }

    /** Opens each observer's scope. They close in reverse. */
    public Observer.Scope calling(String subscription, Supplier<List<Event<byte[]>>> events) {
        List<Observer.Scope> open = new ArrayList<>();
        Observer.Scope scopes = new Observer.Scope() {
            @Override
            public void threw(Throwable error) {
                tell(open, scope -> scope.threw(error));
            }

            @Override
            public void close() {
                tell(open, Observer.Scope::close);
            }
        };
        if (!all.isEmpty()) {
            List<Event<byte[]>> given = events.get();
            try {
                all.forEach(observer -> open.add(0, observer.calling(subscription, given)));
            } catch (RuntimeException | Error e) {
                scopes.close();
                throw e;
            }
        }
        return scopes;
    }

    public void published(String type) {
        tell(all, observer -> observer.published(type));
    }

    public void delivered(String subscription, StoredEvent event, int attempt) {
        tell(all, observer -> observer.delivered(subscription, ReceivedEvent.raw(event, attempt)));
    }

    public void duplicate(String name) {
        tell(all, observer -> observer.duplicate(name));
    }

    public void retrying(String subscription) {
        tell(all, observer -> observer.retrying(subscription));
    }

    public void failed(String subscription) {
        tell(all, observer -> observer.failed(subscription));
    }

    private <T> void tell(List<T> hearers, Consumer<T> news) {
        for (T hearer : hearers) {
            try {
                news.accept(hearer);
            } catch (RuntimeException | LinkageError e) {
                if (warned.compareAndSet(false, true)) {
                    log.warn("An observer threw, and was passed over. This is logged once.", e);
                }
            }
        }
    }
}
