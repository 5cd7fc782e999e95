package dev.waybill.kafka;

import dev.waybill.spi.Receipt;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** One record of a call, and how far it has got. */
final class Parcel {

    final ProducerRecord<byte[], byte[]> record;

    /** Whether the producer holds it, and so may yet write it. */
    boolean handedOver;

    int resends;

    /** Also read by the caller, if the call overruns. */
    volatile @Nullable Receipt receipt;

    Parcel(ProducerRecord<byte[], byte[]> record) {
        this.record = record;
    }

    String topic() {
        return record.topic();
    }
}
