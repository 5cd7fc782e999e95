package dev.waybill.cli.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A mapping's entries, with those that {@code <<} merges in. Its own win, and then the earlier merge's. */
final class Entries {

    private final YamlPlace owner;
    private final Map<String, YamlPlace> entries = new LinkedHashMap<>();
    /** Merging a mapping again adds nothing, and could go round in circles or double the work at each step. */
    private final Set<Node> merged = Collections.newSetFromMap(new IdentityHashMap<>());

    private Entries(YamlPlace owner) {
        this.owner = owner;
    }

    static Map<String, YamlPlace> of(YamlPlace owner, @Nullable Node node) {
        Entries found = new Entries(owner);
        if (node instanceof MappingNode mapping) {
            found.add(mapping);
        }
        return found.entries;
    }

    private void add(MappingNode mapping) {
        if (!merged.add(mapping)) {
            return;
        }
        Map<String, Integer> firstLines = new HashMap<>();
        List<Node> merges = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            int line = YamlTree.lineOf(tuple.getKeyNode());
            Node value = tuple.getValueNode();
            if (!(tuple.getKeyNode() instanceof ScalarNode key)) {
                owner.wrongAt(line, "A name must be plain text.");
                continue;
            }
            YamlPlace entry = owner.child(key.getValue(), line, value);
            Integer first = firstLines.putIfAbsent(key.getValue(), line);
            if (first != null) {
                (entry.isEmpty() ? owner : entry).wrongAt(line, "This name is already given on line " + first + ".");
            } else if (key.getTag().equals(Tag.MERGE)) {
                merges.addAll(value instanceof SequenceNode several ? several.getValue() : List.of(value));
            } else {
                entries.putIfAbsent(key.getValue(), entry);
            }
        }
        for (Node merge : merges) {
            if (merge instanceof MappingNode other) {
                add(other);
            } else {
                owner.wrongAt(YamlTree.lineOf(merge), "<< takes an alias of other settings, such as *defaults.");
            }
        }
    }
}
