package io.github.sentplan;

import io.github.sentplan.v1.Field;
import io.github.sentplan.v1.Node;
import io.github.sentplan.v1.NodeKind;
import io.github.sentplan.v1.Tree;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An immutable part of a text plan, built from data that needs no quoting.
 *
 * <p>{@code node("price").with("place", "Komodo").with("dollars", 29)} is {@code price(place=Komodo, dollars=29)}.
 *
 * <p>A child is another part, a collection or array for a list, or any other object for the value that its {@code
 * toString} spells. Null, NaN and an empty {@link Optional} are absent. A {@link BigDecimal} keeps its digits, and the
 * double 29.0 is spelled 29.
 */
public final class PlanNode {
    private final Node own;
    private final List<PlanNode> children;

    private PlanNode(Node.Builder own, List<PlanNode> children) {
        this.own = own.setChildCount(children.size()).build();
        this.children = children;
    }

    /** {@code label(children)}: a fact or a relation, whose children here are said in order. */
    public static PlanNode node(String label, Object... children) {
        return new PlanNode(Node.newBuilder().setKind(NodeKind.NODE_KIND_NODE).setLabel(label), parts(children));
    }

    /** A value, to which {@link #withField} can add. */
    public static PlanNode value(String spelling) {
        return new PlanNode(Node.newBuilder().setKind(NodeKind.NODE_KIND_VALUE).setLabel(spelling), List.of());
    }

    /** {@code [items]}, which are said in order. */
    public static PlanNode list(Object... items) {
        return new PlanNode(Node.newBuilder().setKind(NodeKind.NODE_KIND_LIST), parts(items));
    }

    /** <code>{members}</code>, which may be said in any order. */
    public static PlanNode group(Object... members) {
        return new PlanNode(Node.newBuilder().setKind(NodeKind.NODE_KIND_GROUP), parts(members));
    }

    /** This part with one more child, under a key, unless the child is absent. */
    public PlanNode with(String key, Object child) {
        List<PlanNode> more = new ArrayList<>(children);
        part(child).ifPresent(part -> more.add(part.withKey(key)));
        return new PlanNode(own.toBuilder(), more);
    }

    /** This part under a key, as in the flat plan {@code name=Aroma, food=Thai}. */
    public PlanNode withKey(String key) {
        return new PlanNode(own.toBuilder().setKey(key), children);
    }

    /** This value with one more field, such as {@code text}, {@code class} or {@code gender}. */
    public PlanNode withField(String name, String value) {
        return new PlanNode(own.toBuilder().addFields(Field.newBuilder().setName(name).setValue(value)), children);
    }

    Tree.Builder appendTo(Tree.Builder tree) {
        tree.addNodes(own);
        children.forEach(child -> child.appendTo(tree));
        return tree;
    }

    private static List<PlanNode> parts(Object[] objects) {
        List<PlanNode> parts = new ArrayList<>();
        Arrays.stream(objects).forEach(object -> part(object).ifPresent(parts::add));
        return parts;
    }

    private static Optional<PlanNode> part(Object object) {
        if (object == null || object instanceof PlanNode) {
            return Optional.ofNullable((PlanNode) object);
        } else if (object instanceof Optional) {
            return ((Optional<?>) object).flatMap(PlanNode::part);
        } else if (object instanceof Collection) {
            return Optional.of(list(((Collection<?>) object).toArray()));
        } else if (object.getClass().isArray()) {
            Object[] items = new Object[Array.getLength(object)];
            Arrays.setAll(items, index -> Array.get(object, index));
            return Optional.of(list(items));
        } else if (object instanceof Map) {
            throw new IllegalArgumentException("a map is no part of a plan; use group().with(key, child)");
        } else if (object instanceof Double || object instanceof Float) {
            double number = ((Number) object).doubleValue();
            if (Double.isInfinite(number)) {
                throw new IllegalArgumentException("a plan cannot hold an infinite number");
            }
            return part(Double.isNaN(number) ? null : new BigDecimal(object.toString()).stripTrailingZeros());
        } else if (object instanceof BigDecimal) {
            return part(((BigDecimal) object).toPlainString());
        }
        return Optional.of(value(object.toString()));
    }
}
