package dev.waybill.spring.bank;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PreUpdate;
import jakarta.persistence.Table;
import org.springframework.data.domain.AbstractAggregateRoot;

/** An aggregate that forgets its events once they are published, which an {@link Entry} does not. */
@Entity
@Table(name = "entry")
public class Standing extends AbstractAggregateRoot<Standing> {

    @Id
    private String id;

    String account;
    String note;

    protected Standing() {}

    public void amend(String newNote) {
        note = newNote;
        registerEvent(new Posted(account, "amended"));
    }

    @PreUpdate
    void flushing() {
        registerEvent(new Posted(account, "flushed"));
    }
}
