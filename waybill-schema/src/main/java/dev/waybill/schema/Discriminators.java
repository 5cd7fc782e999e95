package dev.waybill.schema;

import static dev.waybill.schema.Subschemas.where;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subtypes that an OpenAPI {@code discriminator} can select: those that its mapping names, and those that
 * extend its schema. Nothing need refer to the latter, so every file is searched.
 */
final class Discriminators {

    static final String KEYWORD = "discriminator";

    private static final Set<String> LIBRARIES = Set.of("$defs", "definitions");

    /** A schema in {@code components/schemas}, {@code $defs} or {@code definitions}. */
    private record Named(String name, JsonNode node, Schema file, NodePath path) {

        Schema schema() {
            return file.getSubSchema(path);
        }
    }

    private final List<Schema> files;
    private final List<Named> named = new ArrayList<>();
    /** Found only once a discriminator is met, because it resolves references in schemas that may be unused. */
    private @Nullable IdentityHashMap<JsonNode, List<Schema>> extensionsByBase;

    Discriminators(Collection<Schema> files) {
        this.files = List.copyOf(files);
        files.forEach(file -> findNamed(file, file.getSchemaNode(), new NodePath(PathType.JSON_POINTER)));
    }

    /** None if the schema has no discriminator. Swagger 2 gives only a property's name, as text. */
    List<Schema> subtypes(Schema parent) {
        JsonNode discriminator = parent.getSchemaNode().get(KEYWORD);
        if (discriminator == null) {
            return List.of();
        }
        String place = where(parent, KEYWORD);
        if (!discriminator.isObject() && !discriminator.isTextual()) {
            throw new IllegalArgumentException(place + " is neither an object nor a property's name");
        }
        if (discriminator.has("mapping") && !discriminator.get("mapping").isObject()) {
            throw new IllegalArgumentException(place + "/mapping is not an object");
        }
        List<Schema> subtypes = new ArrayList<>();
        for (Map.Entry<String, JsonNode> each : discriminator.path("mapping").properties()) {
            subtypes.addAll(mapped(parent, each.getValue(), place + "/mapping" + Pointer.step(each.getKey())));
        }
        if (discriminator.has("defaultMapping")) {
            subtypes.addAll(mapped(parent, discriminator.get("defaultMapping"), place + "/defaultMapping"));
        }
        subtypes.addAll(extensionsByBase().getOrDefault(parent.getSchemaNode(), List.of()));
        return subtypes;
    }

    /** As in OpenAPI, what could be a name or a reference is a name. */
    private List<Schema> mapped(Schema parent, JsonNode target, String place) {
        String problem = place + " leads nowhere. Give a reference to one of the schemas, or the name of one in"
                + " components/schemas, $defs or definitions";
        if (!target.isTextual() || target.textValue().isEmpty()) {
            throw new IllegalArgumentException(problem);
        }
        List<Named> anywhere = named.stream()
                .filter(each -> each.name().equals(target.textValue()))
                .toList();
        if (!anywhere.isEmpty()) {
            List<Named> near = anywhere.stream()
                    .filter(each -> isSameFile(each.file(), parent))
                    .toList();
            return (near.isEmpty() ? anywhere : near)
                    .stream().map(Named::schema).toList();
        }
        try {
            return List.of(Subschemas.resolve(parent, target));
        } catch (SchemaException | IllegalArgumentException e) {
            throw new IllegalArgumentException(problem + " (" + e.getMessage() + ")", e);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Two files may have the same content.
    private static boolean isSameFile(Schema file, Schema inner) {
        return file.getSchemaNode() == inner.findAncestor().getSchemaNode();
    }

    private IdentityHashMap<JsonNode, List<Schema>> extensionsByBase() {
        if (extensionsByBase == null) {
            List<Schema> extensions = new ArrayList<>();
            files.stream().filter(file -> file.hasKeyword("allOf")).forEach(extensions::add);
            named.stream()
                    .filter(each -> each.node().has("allOf") || each.node().has("$ref"))
                    .forEach(each -> extensions.add(each.schema()));
            IdentityHashMap<JsonNode, List<Schema>> byBase = new IdentityHashMap<>();
            for (Schema extension : extensions) {
                Set<JsonNode> bases = Collections.newSetFromMap(new IdentityHashMap<>());
                findBases(extension, bases);
                bases.forEach(base ->
                        byBase.computeIfAbsent(base, none -> new ArrayList<>()).add(extension));
            }
            extensionsByBase = byBase;
        }
        return extensionsByBase;
    }

    private static void findBases(Schema schema, Set<JsonNode> bases) {
        if (bases.add(schema.getSchemaNode())) {
            Subschemas.referredBy(schema).ifPresent(base -> findBases(base, bases));
            for (int i = 0; i < schema.getSchemaNode().path("allOf").size(); i++) {
                findBases(Subschemas.child(schema, "allOf", i), bases);
            }
        }
    }

    private void findNamed(Schema file, JsonNode node, NodePath path) {
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            findNamed(file, node.get(i), path.append(i));
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            NodePath place = path.append(member.getKey());
            if (isLibrary(path)) {
                named.add(new Named(member.getKey(), member.getValue(), file, place));
            }
            findNamed(file, member.getValue(), place);
        }
    }

    private static boolean isLibrary(NodePath path) {
        if (path.getParent() == null) {
            return false;
        }
        String name = path.getName(-1);
        String above = path.getParent().getName(-1);
        return name.equals("schemas")
                ? "components".equals(above)
                : LIBRARIES.contains(name) && !"properties".equals(above);
    }
}
