package dev.waybill.crashtest.workload;

import dev.waybill.SubjectKeys;
import dev.waybill.crashtest.check.Privacy.Outcome;
import dev.waybill.crashtest.workload.People.Party;

/**
 * One person's envelope from one event, as the {@link Archive} keeps it. Its string is what {@link #parse} reads.
 *
 * @param place the event's source, id and type and the value's pointer, with commas between them
 */
public record Copy(String tenant, String event, String id, long madeAt, String envelope, String place) {

    static Copy parse(String text) {
        String[] field = text.split(" ", -1);
        return new Copy(field[0], field[1], field[2], Long.parseLong(field[3]), field[4], field[5]);
    }

    /** As the records name the person. */
    public String subject() {
        return Tenants.qualify(tenant, id);
    }

    /** Notes the outcome, unless it throws. */
    public void open(SubjectKeys keys, Readings readings) {
        long from = SharedClock.nanos();
        String name = keys.open(envelope, ("waybill-event," + place).replace(',', '\0'))
                .map(json -> json.replace("\"", ""))
                .orElse(null);
        Party party = new Party(id, madeAt, name);
        readings.add(tenant, event, party, from, Readings.outcomeOf(party));
    }

    public void noteRefusal(Readings readings) {
        readings.add(tenant, event, new Party(id, madeAt, null), madeAt, Outcome.BROKEN);
    }

    @Override
    public String toString() {
        return String.join(" ", tenant, event, id, Long.toString(madeAt), envelope, place);
    }
}
