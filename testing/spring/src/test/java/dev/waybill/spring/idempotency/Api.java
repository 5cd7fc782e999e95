package dev.waybill.spring.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Waybill;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Posted;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.multipart.MultipartFile;

/** Each method writes to an account's journal. Some then do what a test has set for that account. */
@RestController
class Api {

    static final Map<String, Script> SCRIPTS = new ConcurrentHashMap<>();

    interface Script {
        Object run(HttpServletResponse response) throws Exception;
    }

    static final class Declined extends Exception {}

    @Autowired
    Journal journal;

    @Autowired
    Waybill waybill;

    @Autowired
    HttpServletResponse injected;

    @Idempotent(maxBodyBytes = 20)
    @PostMapping("/scripted/{account}")
    Object scripted(@PathVariable("account") String account, HttpServletResponse response) throws Exception {
        journal.write(account, "scripted");
        waybill.publish(new Posted(account, "scripted"));
        return SCRIPTS.get(account).run(response);
    }

    @Idempotent
    @Transactional(isolation = Isolation.SERIALIZABLE)
    @PostMapping("/serializable/{account}")
    Object serializable(@PathVariable("account") String account) throws Exception {
        return SCRIPTS.get(account).run(injected);
    }

    @Idempotent(required = false)
    @Transactional
    @PostMapping("/form/{account}")
    String form(
            @PathVariable("account") String account,
            @RequestParam("note") String note,
            @RequestParam(name = "file", required = false) MultipartFile file)
            throws IOException {
        journal.write(account, file == null ? note : note + new String(file.getBytes(), UTF_8));
        return UUID.randomUUID().toString();
    }

    @ExceptionHandler
    ResponseEntity<String> declined(Declined e) {
        return ResponseEntity.status(402).body("declined");
    }
}
