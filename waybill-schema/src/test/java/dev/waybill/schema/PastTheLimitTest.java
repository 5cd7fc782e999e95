package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Relay;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.SealedValues;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** A stored payload with so many envelopes under so long a name that their pointers are not made. */
class PastTheLimitTest extends Nodes {

    private static final String ENVELOPE = SealedValues.envelope(7, new byte[40]);
    private static final String JSON =
            "{\"total\":1,\"" + "n".repeat(40_000) + "\":[" + ('"' + ENVELOPE + "\",").repeat(500) + "0]}";

    @Test
    void itFailsAloneIsReportedAndCanBeErased() throws SQLException {
        publish(start(WaybillBuilder::publishOnly), NewEvent.json(ISSUED, JSON).withKey("ann"));
        Relay relay = Relay.named("out").types("*").lanes(1).to(new Collector());
        publish(
                start(builder -> builder.schemas(schemas(keyring))
                        .listener(reader().lanes(1))
                        .relay(relay)),
                NewEvent.json(ISSUED, invoice(TAX_ID)));

        assertThat(awaitFailed(2))
                .allSatisfy(failed -> assertThat(failed.error()).contains(Finding.PAST_LIMIT));
        awaitReceived(invoice(TAX_ID));
        PersonalData data = PersonalData.open(pool);
        assertThat(data.verify(keyring).problems()).singleElement().asString().endsWith(Finding.PAST_LIMIT);
        assertThat(data.preview(Person.withField("taxId", TAX_ID, keyring), Undelivered.LEAVE)
                        .unopened())
                .hasSize(1);

        assertThat(data.erase(Person.withKey("ann"), Undelivered.ERASE, "Asked.")
                        .erased())
                .hasSize(1);
        assertThat(stored()).doesNotContain(ENVELOPE);
    }
}
