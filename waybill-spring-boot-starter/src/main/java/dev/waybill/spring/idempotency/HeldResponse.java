package dev.waybill.spring.idempotency;

import dev.waybill.GuardedResponse;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * Keeps back the body, and whatever else would make the server send something. The status and the headers go through to
 * the server's response, which knows how to spell them and sends nothing by itself.
 */
final class HeldResponse extends HttpServletResponseWrapper {

    private final HttpServletResponse real;
    private final int maxBytes;

    /** What filters and interceptors have set. They will do so again for a repeat. */
    private final Map<String, List<String>> earlier;

    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private @Nullable PrintWriter writer;
    private boolean overflowed;
    private boolean errorPage;
    private @Nullable String errorMessage;

    HeldResponse(HttpServletResponse real, int maxBytes) {
        super(real);
        this.real = real;
        this.maxBytes = maxBytes;
        this.earlier = headers();
    }

    /** Whether its body is the server's to make, after the transaction. */
    boolean awaitsErrorPage() {
        return errorPage;
    }

    GuardedResponse toGuarded() {
        flushBuffer();
        requireRoom(0);
        GuardedResponse response = GuardedResponse.of(getStatus());
        for (Map.Entry<String, List<String>> header : headers().entrySet()) {
            if (!header.getValue().equals(earlier.get(header.getKey()))) {
                for (String value : header.getValue()) {
                    response = response.withHeader(header.getKey(), value);
                }
            }
        }
        return response.withBody(body.toByteArray());
    }

    /** Leaves the server's response as it was before the method ran. */
    void discard() {
        real.reset();
        earlier.forEach(this::replace);
    }

    void send(GuardedResponse answer) throws IOException {
        discard();
        answer.headers().forEach(this::replace);
        if (errorPage) {
            real.sendError(answer.status(), errorMessage);
            return;
        }
        byte[] bytes = answer.body();
        real.setStatus(answer.status());
        if (bytes.length > 0) {
            real.setContentLength(bytes.length);
            real.getOutputStream().write(bytes);
        }
    }

    private Map<String, List<String>> headers() {
        Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        real.getHeaderNames().forEach(name -> headers.put(name, List.copyOf(real.getHeaders(name))));
        headers.remove(HttpHeaders.CONTENT_LENGTH);
        // Tomcat does not list it.
        if (real.getContentType() != null) {
            headers.put(HttpHeaders.CONTENT_TYPE, List.of(real.getContentType()));
        }
        return headers;
    }

    private void replace(String name, List<String> values) {
        real.setHeader(name, values.get(0));
        values.stream().skip(1).forEach(value -> real.addHeader(name, value));
    }

    /** It goes on refusing, so that a method which catches the exception cannot commit half a body. */
    private void requireRoom(int more) {
        overflowed |= more > maxBytes - body.size();
        if (overflowed) {
            throw new IllegalStateException(
                    "The request was rolled back, because its response could not be repeated:" + " it takes more than "
                            + maxBytes + " bytes. Answer with less, or raise waybill.max-payload-bytes.");
        }
    }

    @Override
    public ServletOutputStream getOutputStream() {
        return new ServletOutputStream() {
            @Override
            public void write(int one) {
                requireRoom(1);
                body.write(one);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                requireRoom(length);
                body.write(bytes, offset, length);
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setWriteListener(WriteListener listener) {
                throw BufferedRequest.notAsynchronous();
            }
        };
    }

    @Override
    public PrintWriter getWriter() throws IOException {
        if (writer == null) {
            // As a server does, so that the content type names it.
            setCharacterEncoding(getCharacterEncoding());
            writer = new PrintWriter(new OutputStreamWriter(getOutputStream(), getCharacterEncoding()));
        }
        return writer;
    }

    @Override
    public void flushBuffer() {
        if (writer != null) {
            writer.flush();
        }
    }

    @Override
    public void resetBuffer() {
        flushBuffer();
        body.reset();
    }

    @Override
    public void reset() {
        resetBuffer();
        writer = null;
        discard();
    }

    /** Tomcat would not list this header either. */
    @Override
    public void setLocale(Locale locale) {
        setHeader(HttpHeaders.CONTENT_LANGUAGE, locale.toLanguageTag());
    }

    @Override
    public void sendError(int status) {
        sendError(status, null);
    }

    /** Spring also calls it for a success, if its {@code @ResponseStatus} has a reason. */
    @Override
    public void sendError(int status, @Nullable String message) {
        resetBuffer();
        setStatus(status);
        errorPage = status >= 400;
        errorMessage = message;
    }

    @Override
    public void sendRedirect(String location) {
        sendRedirect(location, SC_FOUND, true);
    }

    // These three override what Servlet 6.1 has added.

    public void sendRedirect(String location, int status) {
        sendRedirect(location, status, true);
    }

    public void sendRedirect(String location, boolean clearBuffer) {
        sendRedirect(location, SC_FOUND, clearBuffer);
    }

    public void sendRedirect(String location, int status, boolean clearBuffer) {
        if (clearBuffer) {
            resetBuffer();
        }
        setStatus(status);
        setHeader(HttpHeaders.LOCATION, location);
    }
}
