package dev.waybill.quarkus.deployment;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalEvent;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.quarkus.WaybillCustomizer;
import dev.waybill.quarkus.WaybillExternalListener;
import dev.waybill.quarkus.WaybillListener;
import dev.waybill.quarkus.WaybillRetry;
import dev.waybill.testing.Wait;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.quarkus.arc.Unremovable;
import io.quarkus.arc.profile.IfBuildProfile;
import io.quarkus.hibernate.orm.panache.PanacheEntity;
import io.quarkus.jackson.ObjectMapperCustomizer;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.test.Mock;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.persistence.Entity;
import jakarta.persistence.PreUpdate;
import jakarta.transaction.Status;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** The beans of {@link ApplicationTest}. Nothing injects the listeners, so Quarkus would remove them if it could. */
public final class Office {

    static final List<String> seen = new CopyOnWriteArrayList<>();
    static final AtomicInteger attempts = new AtomicInteger();
    static final CountDownLatch lingering = new CountDownLatch(1);

    private Office() {}

    @EventType("office.noted")
    record Noted(@EventKey String noteText) {}

    @EventType("office.called")
    record Called(String who) {}

    @Entity(name = "note")
    public static class Note extends PanacheEntity {
        public String text;
        public String author;

        /** Hibernate calls this in the commit's flush, after the listener has returned. */
        @PreUpdate
        void sign() {
            author = CDI.current().select(Clerk.class).get().name();
        }
    }

    @RequestScoped
    @Unremovable
    static class Clerk {
        private String name = "nobody";

        String name() {
            return name;
        }

        void become(String other) {
            name = other;
        }
    }

    @ApplicationScoped
    static class Notes {
        @Transactional
        Note write(String text) {
            Note note = new Note();
            note.text = text;
            note.persistAndFlush();
            return note;
        }
    }

    @ApplicationScoped
    static class Filing {
        @Inject
        Notes notes;

        @Inject
        Clerk clerk;

        @Inject
        Waybill waybill;

        @WaybillListener(
                value = "${office.listener}",
                retry = @WaybillRetry(attempts = "${office.attempts:2}", firstDelay = "1ms"))
        void file(Noted noted) {
            Note note = notes.write(noted.noteText());
            switch (noted.noteText()) {
                case "flaky" -> {
                    notes.write("attempt " + attempts.incrementAndGet());
                    if (attempts.get() == 1) {
                        throw new IllegalStateException("The first attempt fails.");
                    }
                }
                case "hopeless" -> throw new IllegalStateException("Every attempt fails.");
                case "draft" -> {
                    clerk.become("Ada");
                    note.text = "signed";
                }
                case "lingering" -> {
                    lingering.countDown();
                    Wait.until(() -> waybill.health().problems().contains("Delivery has stopped."));
                    notes.write("finished during the shutdown");
                }
                default -> {}
            }
        }
    }

    @Dependent
    static class Switchboard {
        @Inject
        Clerk clerk;

        @WaybillExternalListener("switchboard")
        @Transactional
        protected void answer(ExternalEvent<Called> call) throws ClassNotFoundException {
            Class<?> found = Thread.currentThread().getContextClassLoader().loadClass(Called.class.getName());
            seen.add(call.payload().who() + " reached " + clerk.name() + ", intercepted: "
                    + (QuarkusTransaction.getStatus() == Status.STATUS_ACTIVE) + ", own classes: "
                    + (found == Called.class));
            clerk.become(call.payload().who());
        }

        @PreDestroy
        void hangUp() {
            seen.add("hung up");
        }
    }

    @ApplicationScoped
    static class Pager {
        @WaybillListener("pager")
        void page(Called call) {
            seen.add("real pager");
        }
    }

    @Mock
    @ApplicationScoped
    static class MockPager extends Pager {
        @Override
        void page(Called call) {
            seen.add("mock pager");
        }
    }

    @IfBuildProfile("prod")
    @ApplicationScoped
    static class OnlyInProduction {
        @WaybillListener("production")
        void on(Called call) {}
    }

    /** It replaces no other, so all of them must still run. */
    @Mock
    @Singleton
    static class ForTests implements WaybillCustomizer {
        @Override
        public void customize(WaybillBuilder builder) {}
    }

    @Singleton
    static class Setup implements WaybillCustomizer, ObjectMapperCustomizer {
        @Inject
        Waybill waybill;

        @Override
        public void customize(WaybillBuilder builder) {
            builder.source("urn:customized");
        }

        @Override
        public void customize(ObjectMapper mapper) {
            mapper.setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
        }

        @Produces
        @Singleton
        SimpleMeterRegistry meters() {
            return new SimpleMeterRegistry();
        }

        @Produces
        @Singleton
        TenantContext forgetful() {
            return TenantContext.of(() -> null, tenant -> {});
        }

        /** Waybill is first used in a transaction that rolls back, which must not take its tables along. */
        void open(@Observes StartupEvent event) {
            QuarkusTransaction.begin();
            waybill.publish(new Noted("never opened"));
            QuarkusTransaction.rollback();
            QuarkusTransaction.requiringNew().run(() -> waybill.publish(new Noted("opened")));
        }

        @Transactional
        void close(@Observes ShutdownEvent event) {
            waybill.publish(new Noted("closed"));
        }
    }
}
