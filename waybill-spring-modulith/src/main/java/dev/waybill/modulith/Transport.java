package dev.waybill.modulith;

import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;

/** One of Modulith's broker modules that Waybill can stand in for. An application may have the libraries of only one. */
enum Transport {
    KAFKA("kafka", "kafka.KafkaEventExternalizerConfiguration", "kafkaEventExternalizer"),
    RABBITMQ("rabbitmq", "amqp.RabbitEventExternalizerConfiguration", "rabbitEventExternalizer");

    static final String MODULITH = "org.springframework.modulith.events.";

    final String subscription;
    final String type;
    final String sealedType;
    /** The bean that exists while the module is in use. */
    final String configurationBean;
    /** The bean that sends its events, unless Modulith is in its outbox mode. */
    final String listenerBean;

    Transport(String name, String configuration, String listenerBean) {
        this.subscription = "modulith-" + name;
        this.type = "modulith." + name;
        this.sealedType = type + ".sealed";
        this.configurationBean = MODULITH + configuration;
        this.listenerBean = listenerBean;
    }

    /** Empty if the application's template is a mock, or chooses among several clusters. */
    Optional<Broker> broker(BeanFactory beans) {
        return this == KAFKA ? KafkaBroker.find(beans) : RabbitBroker.find(beans);
    }
}
