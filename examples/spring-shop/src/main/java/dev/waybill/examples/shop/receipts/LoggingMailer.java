package dev.waybill.examples.shop.receipts;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The example has no provider, and sends nothing. */
@Component
class LoggingMailer implements Mailer {

    private static final Logger LOG = LoggerFactory.getLogger(LoggingMailer.class);

    @Override
    public void send(String idempotencyKey, String to, String text) {
        LOG.info("Mail {}: {}", idempotencyKey, text);
    }
}
