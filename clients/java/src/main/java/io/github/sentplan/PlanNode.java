package io.github.sentplan;

import io.github.sentplan.v1.Field;
import io.github.sentplan.v1.Node;
import io.github.sentplan.v1.NodeKind;
import io.github.sentplan.v1.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An immutable part of a text plan, built from data that needs no quoting.
 *
 * <p>{@code node("price").with("place", "Komodo").with("dollars", 29)} is {@code price(place=Komodo, dollars=29)}.
 *
 * <p>A child is another part, a collection or array for a list, or a value. Numbers, booleans, dates, times and
 * durations keep their kinds, and any other object is what its {@code toString} spells. Null, NaN and any kind of empty
 * {@link Optional} are absent.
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

    private static Optional<PlanNode> part(Object boxed) {
        Object object = Cell.unboxed(boxed);
        if (object == null || object instanceof PlanNode) {
            return Optional.ofNullable((PlanNode) object);
        } else if (object instanceof Map) {
            throw new IllegalArgumentException("a map is no part of a plan; use group().with(key, child)");
        }
        Object[] items = Cell.items(object);
        if (items != null) {
            return Optional.of(list(items));
        }
        Cell cell = Cell.of(object);
        if (cell == Cell.INFINITE) {
            throw new IllegalArgumentException("a plan cannot hold an infinite number");
        }
        PlanNode value = value(cell.spelling);
        return cell == Cell.BLANK
                ? Optional.empty()
                : Optional.of(cell.isTyped() ? value.withField("$kind", cell.kindName()) : value);
    }
}
