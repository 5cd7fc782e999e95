package dev.waybill.spring.bank;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.data.domain.DomainEvents;

@Entity
@EntityListeners(OnJpa.Announcer.class)
public class Entry {
    @Id
    private String id = UUID.randomUUID().toString();

    String account;
    String note;

    @Transient
    private final List<Object> events = new ArrayList<>();

    protected Entry() {}

    public Entry(String account, String note) {
        this.account = account;
        this.note = note;
    }

    public String id() {
        return id;
    }

    public void amend(String newNote) {
        note = newNote;
    }

    public Entry raising(Object event) {
        events.add(event);
        return this;
    }

    @DomainEvents
    List<Object> events() {
        return events;
    }
}
