package dev.waybill.spring.bank;

import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** A service that insists on joining its caller's transaction. */
@Transactional(propagation = Propagation.MANDATORY)
public abstract class Journal {

    public abstract void write(String account, String note);

    public void refuse() {
        throw new IllegalStateException("The journal is closed.");
    }

    public static class OnJdbc extends Journal {
        private final JdbcTemplate jdbc;

        OnJdbc(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Override
        public void write(String account, String note) {
            jdbc.update("INSERT INTO entry VALUES (?, ?, ?)", UUID.randomUUID().toString(), account, note);
        }
    }
}
