package dev.waybill.spring.bank;

import dev.waybill.Waybill;
import jakarta.persistence.PostPersist;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;

/** The journal on a Spring Data repository. Its rows are written when the session is flushed. */
@AutoConfigurationPackage
public class OnJpa extends Journal {

    /** An entry with this note publishes an event while it is being flushed. */
    public static final String ANNOUNCE = "announce";

    private final Entries entries;

    OnJpa(Entries entries) {
        this.entries = entries;
    }

    @Override
    public void write(String account, String note) {
        entries.save(new Entry(account, note));
    }

    /** Hibernate has Spring create it while the EntityManagerFactory starts. */
    public static class Announcer {
        private final Waybill waybill;

        public Announcer(Waybill waybill) {
            this.waybill = waybill;
        }

        @PostPersist
        void persisted(Entry entry) {
            if (ANNOUNCE.equals(entry.note)) {
                waybill.publish(new Posted(entry.account, "announced"));
            }
        }
    }
}
