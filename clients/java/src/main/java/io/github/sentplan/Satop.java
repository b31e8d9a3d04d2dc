package io.github.sentplan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.w3c.dom.Element;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;

/** Converts OpenCCG's {@code node}/{@code rel} syntax to the {@code satop} syntax of hybrid logic. */
final class Satop {
    private static final Map<String, String> OPERATORS = Map.of("one-of", "xor", "opt", "opt", "atts", "conj");
    private static final Set<String> NO_FEATURES = Set.of("id", "idref", "shared", "pred");
    /** Alternatives stand where their {@code <one-of>} does. */
    private static final String ONE_OF_IN_REL = "one-of in rel";

    private Satop() {}

    /** The formulas that stand for an element whose parent has this name. */
    static List<Element> formulas(Element source, String parent) {
        String name = source.getTagName();
        List<Element> inside = name.equals("rel") ? new ArrayList<>() : features(source);
        String here = name.equals("one-of") && parent.equals("rel") ? ONE_OF_IN_REL : name;
        for (Node child = source.getFirstChild(); child != null; child = child.getNextSibling()) {
            inside.addAll(formulas((Element) child, here));
        }
        boolean isOneChoice = inside.size() == 1 && (parent.equals("one-of") || parent.equals("opt"));
        if (name.equals("node")) {
            return node(source, parent, inside);
        } else if (name.equals("rel")) {
            return List.of(element(source, "diamond", "mode", source.getAttribute("name"), inside));
        } else if (name.equals("atts") && !source.hasChildNodes() && isOneChoice) {
            return inside;
        } else if (OPERATORS.containsKey(name)) {
            return List.of(element(source, "op", "name", OPERATORS.get(name), inside));
        }
        Element same = source.getOwnerDocument().createElement(name);
        inside.forEach(same::appendChild);
        return List.of(same);
    }

    private static List<Element> node(Element source, String parent, List<Element> description) {
        String id = source.getAttribute(source.hasAttribute("id") ? "id" : "idref");
        boolean standsAlone = !description.isEmpty() && !parent.equals("rel") && !parent.equals(ONE_OF_IN_REL);
        Element nominal = standsAlone
                ? element(source, "satop", "nom", id, description)
                : element(source, "nom", "name", id, List.of());
        if (source.hasAttribute("shared")) {
            nominal.setAttribute("shared", source.getAttribute("shared"));
        }
        if (standsAlone || description.isEmpty()) {
            return List.of(nominal);
        }
        description.add(0, nominal);
        return parent.equals("rel") ? description : List.of(element(source, "op", "name", "conj", description));
    }

    private static List<Element> features(Element source) {
        List<Element> features = new ArrayList<>();
        if (source.hasAttribute("pred")) {
            features.add(element(source, "prop", "name", source.getAttribute("pred"), List.of()));
        }
        NamedNodeMap attributes = source.getAttributes();
        for (int index = 0; index < attributes.getLength(); index++) {
            Node attribute = attributes.item(index);
            if (!NO_FEATURES.contains(attribute.getNodeName())) {
                Element prop = element(source, "prop", "name", attribute.getNodeValue(), List.of());
                features.add(element(source, "diamond", "mode", attribute.getNodeName(), List.of(prop)));
            }
        }
        return features;
    }

    private static Element element(Element source, String name, String attribute, String value, List<Element> inside) {
        Element element = source.getOwnerDocument().createElement(name);
        element.setAttribute(attribute, value);
        inside.forEach(element::appendChild);
        return element;
    }
}
