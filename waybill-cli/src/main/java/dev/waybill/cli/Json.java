package dev.waybill.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.util.Map;
import java.util.TreeMap;

/** What {@code --json} prints. */
public final class Json {

    private Json() {}

    /** One object on one line, its fields sorted so that two runs can be compared. */
    public static void print(PrintWriter out, Map<String, ?> fields) throws JsonProcessingException {
        out.println(new ObjectMapper().writeValueAsString(new TreeMap<>(fields)));
    }
}
