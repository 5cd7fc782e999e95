package dev.waybill.examples.invoicing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.examples.invoicing.Walkthrough.Audit;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InvoicingTest {

    @Test
    void eachInvoiceIsBookedOnceAndFiledOnceAndNoPersonalDataShows() throws IOException, SQLException {
        Audit audit = Walkthrough.run();

        assertThat(audit.bookings()).hasSize(Walkthrough.INVOICES).isEqualTo(audit.invoices());
        assertThat(audit.portal().filed())
                .isEqualTo(
                        IntStream.rangeClosed(1, Walkthrough.INVOICES).boxed().toList());
        assertThat(audit.portal().errors()).isPositive();
        assertThat(audit.portal().repeats())
                .isGreaterThanOrEqualTo(audit.portal().lostAnswers())
                .isPositive();

        Sightings sightings = audit.sightings();
        assertThat(sightings.leaks()).isEmpty();
        assertThat(sightings.in("broker messages")).contains("customer-1", "$sealed:1:");
        assertThat(sightings.in("database dumps")).contains("customer-1", "$sealed:1:", "$erased", "There is no city");
        assertThat(sightings.in("logs")).contains("There is no city for Buyer[name=***");
        assertThat(sightings.in("command output"))
                .contains("There is no city", "<sealed with key", "opens all that is stored");
    }
}
