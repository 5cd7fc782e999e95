package dev.waybill.spring.bank;

import dev.waybill.Event;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.WaybillRetry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.transaction.annotation.Transactional;

/** Listeners that write each event to the journal as "note#version", and then do what a test has set for its note. */
public class Ledger {

    public interface Script {
        void run(Event<Posted> event) throws Exception;
    }

    private final Map<String, Script> scripts = new ConcurrentHashMap<>();
    private final Journal journal;

    Ledger(Journal journal) {
        this.journal = journal;
    }

    public void after(String note, Script script) {
        scripts.put(note, script);
    }

    @Transactional
    @WaybillListener(value = "ledger", lanes = "1", retry = @WaybillRetry(attempts = "2", firstDelay = "1ms"))
    public void post(Event<Posted> event) throws Exception {
        Posted posted = event.payload();
        journal.write(posted.account(), posted.note() + "#" + event.version());
        scripts.getOrDefault(posted.note(), nothing -> {}).run(event);
    }

    @WaybillListener(value = "batches", types = "bank.batched", lanes = "1", retry = @WaybillRetry(attempts = "1"))
    void postAll(List<Event<Posted>> events) throws Exception {
        for (Event<Posted> event : events) {
            post(event);
        }
    }

    /** Only events that hang go here, because a busy machine may time out any other too. */
    @WaybillListener(
            value = "hasty",
            types = "bank.hanging",
            lanes = "1",
            timeout = "400ms",
            retry = @WaybillRetry(attempts = "1"))
    void postQuickly(Event<Posted> event) throws Exception {
        post(event);
    }
}
