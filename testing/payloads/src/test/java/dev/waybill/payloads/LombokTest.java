package dev.waybill.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.waybill.EventKey;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.NoArgsConstructor;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;

class LombokTest extends Rig {

    @Data
    @NoArgsConstructor
    @AllArgsConstructor
    static class Customer {
        @EventKey
        private String id;

        @Sensitive
        private String eMail;

        @Sensitive
        private boolean isPregnant;

        @Getter(onMethod_ = @Sensitive)
        private String name;
    }

    @Value
    @Builder
    @Jacksonized
    static class Built {
        @EventKey
        String id;

        long cents;

        @Builder.Default
        int retries = 0;
    }

    @Getter
    @NoArgsConstructor
    static class GettersOnly {
        private boolean isPaid;
    }

    @Test
    void marksOnFieldsAndGettersAreHonoured() {
        Customer customer = new Customer("c-1", "SECRET-1", true, "SECRET-2");
        start(withKeys().listener(reader(TYPE, Customer.class)));

        publish(NewEvent.of(TYPE, customer));
        kit.deliver();

        assertThat(received).containsExactly(customer);
        assertThat(kit.published().get(0).key()).isEqualTo("c-1");
        assertThat(stored()).singleElement().asString().contains("c-1").doesNotContain("SECRET", "true");
    }

    @Test
    void aClassWithABuilderArrivesEqual() {
        Built built = Built.builder().id("a").retries(2).build();
        start(builder().listener(reader(TYPE, Built.class)));

        publish(NewEvent.of(TYPE, built));
        kit.deliver();

        assertThat(received).containsExactly(built);
    }

    @Test
    void aClassThatCannotBeFilledStopsTheStart() {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> start(builder().listener(reader(TYPE, GettersOnly.class))))
                .withMessageContaining("nothing fills its field isPaid");
    }
}
