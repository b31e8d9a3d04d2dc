package io.github.sentplan;

import io.github.sentplan.v1.Dialect;
import io.github.sentplan.v1.Field;
import io.github.sentplan.v1.LogicalForm;
import io.github.sentplan.v1.Node;
import io.github.sentplan.v1.NodeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Turns logical forms into XML, for a pipeline that has its own OpenCCG. */
public final class OpenCcg {
    /** The two ways in which OpenCCG writes a logical form. */
    public enum Syntax {
        /** {@code <node>} and {@code <rel>}, which a grammar reads if it names the transform for them. */
        NODE_REL,
        /** {@code <satop>} and {@code <diamond>}, which every grammar reads. */
        SATOP
    }

    private final Iterator<Node> nodes;
    private final Document document = newDocument();
    private final Map<String, String> firstIds = new HashMap<>();
    private final Map<Element, String> references = new HashMap<>();
    private int numbered;

    private OpenCcg(Iterator<Node> nodes) {
        this.nodes = nodes;
    }

    /**
     * A document for each sentence, with {@code <lf>} as its root, since OpenCCG realizes one sentence at a time.
     *
     * @throws IllegalArgumentException if the logical form is of another dialect
     */
    public static List<Document> toDocuments(LogicalForm form, Syntax syntax) {
        if (form.getDialect() != Dialect.DIALECT_OPENCCG) {
            throw new IllegalArgumentException("expected an OpenCCG logical form, found " + form.getDialect());
        }
        Iterator<Node> nodes = form.getTree().getNodesList().iterator();
        List<Document> documents = new ArrayList<>();
        for (int left = nodes.next().getChildCount(); left > 0; left--) {
            Element lf = new OpenCcg(nodes).sentence();
            Document document = lf.getOwnerDocument();
            document.appendChild(syntax == Syntax.SATOP ? Satop.formulas(lf, "").get(0) : lf);
            documents.add(document);
        }
        return documents;
    }

    private static Optional<String> field(Node node, String name) {
        return node.getFieldsList().stream().filter(it -> it.getName().equals(name)).map(Field::getValue).findFirst();
    }

    private static Document newDocument() {
        try {
            return DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument();
        } catch (ParserConfigurationException error) {
            throw new IllegalStateException(error);
        }
    }

    /** Every node gets a new id. A reference points at the nearest ancestor of its name, or else at the first node. */
    private Element sentence() {
        Element top = element(Map.of());
        references.forEach((reference, name) -> {
            if (!firstIds.containsKey(name)) {
                throw new IllegalArgumentException("a reference names no node of its sentence: " + name);
            }
            reference.setAttribute("idref", firstIds.get(name));
        });
        return within("lf", top);
    }

    private Element element(Map<String, String> ancestorIds) {
        Node node = nodes.next();
        boolean isGroup = node.getKind() == NodeKind.NODE_KIND_GROUP;
        Element element = document.createElement(isGroup ? node.getLabel() : "node");
        Map<String, String> ids = new HashMap<>(ancestorIds);
        if (node.getKind() == NodeKind.NODE_KIND_REFERENCE && ids.containsKey(node.getLabel())) {
            element.setAttribute("idref", ids.get(node.getLabel()));
        } else if (node.getKind() == NodeKind.NODE_KIND_REFERENCE) {
            references.put(element, node.getLabel());
        } else if (!isGroup) {
            String id = "n" + ++numbered + field(node, "$type").map(type -> ":" + type).orElse("");
            element.setAttribute("id", id);
            field(node, "$id").ifPresent(name -> {
                ids.put(name, id);
                firstIds.putIfAbsent(name, id);
            });
            if (!node.getLabel().isEmpty()) {
                element.setAttribute("pred", node.getLabel());
            }
        }
        for (Field feature : node.getFieldsList()) {
            if (!feature.getName().startsWith("$")) {
                element.setAttribute(feature.getName(), feature.getValue());
            }
        }
        for (int left = node.getChildCount(); left > 0; left--) {
            element.appendChild(element(ids));
        }
        if (!node.hasKey()) {
            return element;
        }
        Element rel = within("rel", element);
        rel.setAttribute("name", node.getKey());
        return rel;
    }

    /** An element of this name around {@code inner}, unless {@code inner} is a group that stands for one. */
    private Element within(String name, Element inner) {
        if (inner.getTagName().equals(name) && !inner.hasAttribute("name")) {
            return inner;
        }
        Element outer = document.createElement(name);
        outer.appendChild(inner);
        return outer;
    }
}
