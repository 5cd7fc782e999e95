package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.InputFormat;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import com.networknt.schema.serialization.NodeReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@code $ref} can reach: the given files, by path or {@code $id}, and the validator's own copies of the
 * meta-schemas. Nothing is fetched. Each file is parsed once, so that its nodes can be told by their identity.
 */
final class Documents extends SchemaLoader implements NodeReader {

    private static final String BASE = "waybill://schemas/";
    private static final Pattern META_SCHEMA = Pattern.compile("https?://json-schema\\.org/.*");

    private final Map<String, SchemaFile> byAddress = new HashMap<>();
    private final Map<String, SchemaFile> besideAnId = new HashMap<>();
    private final Map<String, JsonNode> trees = new HashMap<>();
    private final Set<SchemaFile> referred = Collections.newSetFromMap(new IdentityHashMap<>());

    Documents(List<SchemaFile> files) {
        super(List.of(), List.of());
        for (SchemaFile file : files) {
            claim(address(file), file);
            trees.put(address(file), parse(file));
        }
        for (SchemaFile file : files) {
            String id = tree(file).path("$id").asText("").replaceFirst("#$", "");
            if (id.contains(":")) {
                claim(id, file);
                // Its relative references start from its id, and are meant for the files beside it.
                String folder = file.path().substring(0, file.path().lastIndexOf('/') + 1);
                files.stream()
                        .filter(other -> other.path().startsWith(folder))
                        .forEach(other -> besideAnId.put(
                                id.substring(0, id.lastIndexOf('/') + 1)
                                        + other.path().substring(folder.length()),
                                other));
            }
        }
    }

    static String address(SchemaFile file) {
        return BASE + file.path();
    }

    static String readable(String text) {
        return text.replace(BASE, "");
    }

    JsonNode tree(SchemaFile file) {
        return Objects.requireNonNull(trees.get(address(file)));
    }

    boolean isReferredTo(SchemaFile file) {
        return referred.contains(file);
    }

    @Override
    public @Nullable InputStreamSource getSchemaResource(AbsoluteIri iri) {
        String address = iri.toString().replace("%20", " ");
        SchemaFile file = byAddress.getOrDefault(address, besideAnId.get(address));
        if (file != null) {
            referred.add(file);
            // The address stands for the content, and readTree swaps it for the tree.
            return () -> new ByteArrayInputStream(address(file).getBytes(UTF_8));
        }
        if (META_SCHEMA.matcher(address).matches()) {
            return super.getSchemaResource(iri);
        }
        throw new IllegalArgumentException("it refers to " + address
                + ", which is not among the schemas. None is fetched, so put a copy beside it");
    }

    @Override
    public JsonNode readTree(String content, InputFormat format) throws IOException {
        return StrictJson.read(content.getBytes(UTF_8));
    }

    @Override
    public JsonNode readTree(InputStream content, InputFormat format) throws IOException {
        byte[] bytes = content.readAllBytes();
        JsonNode known = trees.get(new String(bytes, UTF_8));
        return known == null ? StrictJson.read(bytes) : known;
    }

    private void claim(String address, SchemaFile file) {
        SchemaFile other = byAddress.put(address, file);
        if (other != null) {
            throw file.mistake(
                    "is known as " + readable(address) + ", and so is another. " + other.label() + " is that one.");
        }
    }

    private static JsonNode parse(SchemaFile file) {
        try {
            JsonNode tree = StrictJson.read(file.content());
            if (!tree.isObject() && !tree.isBoolean()) {
                throw file.mistake("is not a JSON object, true or false.");
            }
            return tree;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw file.mistake(
                    "is not JSON" + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                            + ": " + e.getOriginalMessage());
        } catch (IOException e) {
            throw file.mistake("is not JSON: " + e.getMessage());
        }
    }
}
