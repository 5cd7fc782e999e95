package dev.waybill.spring.tenants;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.hibernate.annotations.TenantId;
import org.springframework.data.domain.DomainEvents;

@Entity
public class Booking {

    static final String TABLE = "booking (id varchar(40), tenant varchar(20), note varchar(40))";

    @Id
    String id = UUID.randomUUID().toString();

    @TenantId
    String tenant;

    String note;

    @Transient
    final List<Object> events = new ArrayList<>();

    protected Booking() {}

    Booking(String note) {
        this.note = note;
    }

    @DomainEvents
    List<Object> events() {
        return events;
    }
}
