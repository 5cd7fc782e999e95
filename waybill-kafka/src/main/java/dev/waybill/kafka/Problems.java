package dev.waybill.kafka;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is in a source's way now, by subject. Each is logged when it begins and when it ends. */
final class Problems {

    private static final Logger LOG = LoggerFactory.getLogger(KafkaSource.class);

    private final String group;
    private final Map<String, String> current = new ConcurrentSkipListMap<>();

    Problems(String group) {
        this.group = group;
    }

    void report(String subject, Throwable error) {
        String problem = String.valueOf(error.getMessage());
        if (current.put(subject, problem) == null) {
            LOG.warn("The consumer group {} is held up, and keeps trying. {}", group, problem);
        }
    }

    void clear(String subject) {
        if (current.remove(subject) != null) {
            LOG.info("The consumer group {} is no longer held up by {}.", group, subject);
        }
    }

    List<String> list() {
        return current.values().stream().distinct().toList();
    }
}
