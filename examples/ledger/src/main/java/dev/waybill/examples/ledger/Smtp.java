package dev.waybill.examples.ledger;

import dev.waybill.PermanentFailure;
import dev.waybill.ServiceDown;
import jakarta.mail.Address;
import jakarta.mail.Authenticator;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends mail, and tells Waybill what kind of failure it met. */
public final class Smtp {

    /** Each timeout is for one step. A mail takes about ten, which must fit in the listener's timeout together. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "mail.smtp.connectiontimeout", "5000",
            "mail.smtp.timeout", "5000",
            "mail.smtp.writetimeout", "5000",
            "mail.smtp.starttls.enable", "true",
            "mail.smtp.starttls.required", "true",
            "mail.smtp.ssl.checkserveridentity", "true",
            // An accepted mail is sent, whatever the server says to QUIT.
            "mail.smtp.quitwait", "false");

    /** One bare ASCII address: no name, list, quoting or line break. */
    private static final Pattern ADDRESS = Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]{1,64}@[A-Za-z0-9.-]{1,189}");

    private final Session session;
    private final InternetAddress from;
    private final String domain;

    /** The settings are Jakarta Mail's, such as {@code mail.smtp.host}, and replace the defaults. */
    public Smtp(String from, Map<String, String> settings, @Nullable Authenticator login) {
        this.from = address(from);
        this.domain = from.substring(from.indexOf('@') + 1);
        Properties properties = new Properties();
        properties.putAll(DEFAULTS);
        properties.put("mail.smtp.auth", String.valueOf(login != null));
        properties.putAll(settings);
        this.session = Session.getInstance(properties, login);
    }

    void send(String idempotencyKey, String to, String subject, String text) throws MessagingException {
        MimeMessage message = new MimeMessage(session);
        message.setFrom(from);
        message.setRecipient(Message.RecipientType.TO, address(to));
        message.setSubject(subject, "UTF-8");
        message.setText(text, "UTF-8");
        message.saveChanges(); // It makes up a Message-ID, so ours is set afterwards.
        message.setHeader("Message-ID", "<" + idempotencyKey + "@" + domain + ">");

        try (Transport transport = connect()) {
            transport.sendMessage(message, message.getAllRecipients());
        } catch (SendFailedException e) {
            Address[] refused = e.getInvalidAddresses();
            if (refused != null && refused.length > 0) {
                throw new PermanentFailure("The mail server refuses " + to + " for good.", e);
            }
            throw e;
        }
    }

    /** A failure here, in TLS or the login too, has sent nothing and is no fault of this mail. */
    private Transport connect() throws MessagingException {
        Transport transport = session.getTransport("smtp");
        try {
            transport.connect();
            return transport;
        } catch (MessagingException e) {
            throw new ServiceDown("Cannot connect to the mail server.", e);
        }
    }

    /** The text is left out of the errors, where it could forge a line in a log. */
    static InternetAddress address(String text) {
        if (!ADDRESS.matcher(text).matches()) {
            throw new IllegalArgumentException("That is not one plain mail address.");
        }
        try {
            return new InternetAddress(text, true);
        } catch (AddressException e) {
            throw new IllegalArgumentException("That is not one plain mail address.", e);
        }
    }
}
