package dev.waybill.spring.idempotency;

import dev.waybill.GuardedRequest;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.multipart.MultipartHttpServletRequest;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.util.WebUtils;

/** A request whose body was read before its transaction began, so that a slow sender holds no connection. */
final class BufferedRequest extends HttpServletRequestWrapper {

    private final Map<String, String[]> parameters;
    private final @Nullable MultipartHttpServletRequest multipart;
    private final byte[] body;
    private final ByteArrayInputStream unread;
    private @Nullable BufferedReader reader;

    BufferedRequest(HttpServletRequest request, int maxBytes) throws IOException {
        super(request);
        // First, since the server reads a form's body only if nobody else has.
        parameters = new TreeMap<>(request.getParameterMap());
        multipart = WebUtils.getNativeRequest(request, MultipartHttpServletRequest.class);
        body = multipart == null ? read(request.getInputStream(), maxBytes) : new byte[0];
        unread = new ByteArrayInputStream(body);
    }

    private static byte[] read(InputStream in, int maxBytes) throws IOException {
        byte[] bytes = in.readNBytes(maxBytes);
        if (in.read() >= 0) {
            throw new ResponseStatusException(
                    HttpStatusCode.valueOf(413), "The request's body takes more than " + maxBytes + " bytes.");
        }
        return bytes;
    }

    /** A form or an upload counts by its fields and files, since each attempt may have another boundary. */
    GuardedRequest toGuarded() throws IOException, ServletException, NoSuchAlgorithmException {
        MessageDigest content = MessageDigest.getInstance("SHA-256");
        DataOutputStream out = new DataOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), content));
        for (Map.Entry<String, String[]> parameter : parameters.entrySet()) {
            for (String value : parameter.getValue()) {
                write(out, "field", parameter.getKey(), value);
            }
        }
        if (multipart != null) {
            for (List<MultipartFile> files : new TreeMap<>(multipart.getMultiFileMap()).values()) {
                for (MultipartFile file : files) {
                    write(out, "file", file.getName(), file.getOriginalFilename(), file.getContentType());
                    write(out, file.getSize(), file.getInputStream());
                }
            }
            // As fields these were decoded, which loses bytes that are not text.
            for (Part part : multipart.getParts()) {
                if (part.getSubmittedFileName() == null) {
                    write(out, "part", part.getName());
                    write(out, part.getSize(), part.getInputStream());
                }
            }
        }
        write(out, "body");
        out.write(body);
        String query = getQueryString();
        return GuardedRequest.of(getMethod(), getRequestURI() + (query == null ? "" : "?" + query), content.digest());
    }

    private static void write(DataOutputStream out, @Nullable String... texts) throws IOException {
        for (String text : texts) {
            out.writeInt(text == null ? -1 : text.length());
            out.writeChars(Objects.requireNonNullElse(text, ""));
        }
    }

    private static void write(DataOutputStream out, long size, InputStream bytes) throws IOException {
        try (bytes) {
            out.writeLong(size);
            bytes.transferTo(out);
        }
    }

    @Override
    public ServletInputStream getInputStream() {
        return new ServletInputStream() {
            @Override
            public int read() {
                return unread.read();
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return unread.read(into, offset, length);
            }

            @Override
            public boolean isFinished() {
                return unread.available() == 0;
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setReadListener(ReadListener listener) {
                throw notAsynchronous();
            }
        };
    }

    @Override
    public BufferedReader getReader() throws IOException {
        if (reader == null) {
            String charset = Objects.requireNonNullElse(getCharacterEncoding(), WebUtils.DEFAULT_CHARACTER_ENCODING);
            reader = new BufferedReader(new InputStreamReader(unread, charset));
        }
        return reader;
    }

    @Override
    public AsyncContext startAsync() {
        throw notAsynchronous();
    }

    @Override
    public AsyncContext startAsync(ServletRequest request, ServletResponse response) {
        throw notAsynchronous();
    }

    static IllegalStateException notAsynchronous() {
        return new IllegalStateException(
                "An @Idempotent method cannot answer asynchronously: its response must commit with its work.");
    }
}
