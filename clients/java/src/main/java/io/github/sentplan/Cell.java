package io.github.sentplan;

import io.github.sentplan.v1.CellKind;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** One of Java's values as a cell: its kind, if it is no text, and that kind's spelling of it. */
final class Cell {
    static final Cell BLANK = new Cell("", CellKind.CELL_KIND_UNSPECIFIED);
    static final Cell INFINITE = new Cell("#NUM!", CellKind.CELL_KIND_UNSPECIFIED);

    private static final MathContext SPREADSHEET_DIGITS = new MathContext(15);

    final String spelling;
    final CellKind kind;

    private Cell(String spelling, CellKind kind) {
        this.spelling = spelling;
        this.kind = kind;
    }

    /** Any value has a spelling, since a column that the model ignores must not stop its row. */
    static Cell of(Object boxed) {
        Object value = unboxed(boxed);
        if (value == null) {
            return BLANK;
        } else if (value instanceof Number) {
            return number((Number) value);
        } else if (value instanceof Boolean) {
            return new Cell((Boolean) value ? "yes" : "no", CellKind.CELL_KIND_FLAG);
        } else if (value instanceof String) {
            return new Cell((String) value, CellKind.CELL_KIND_UNSPECIFIED);
        }
        Object[] items = items(value);
        return items == null ? timeOrText(value) : new Cell(list(items), CellKind.CELL_KIND_UNSPECIFIED);
    }

    /** What any kind of {@link Optional} holds, or null. Any other value is itself. */
    static Object unboxed(Object value) {
        if (value instanceof Optional) {
            return unboxed(((Optional<?>) value).orElse(null));
        } else if (value instanceof OptionalInt) {
            return ((OptionalInt) value).stream().boxed().findAny().orElse(null);
        } else if (value instanceof OptionalLong) {
            return ((OptionalLong) value).stream().boxed().findAny().orElse(null);
        } else if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).stream().boxed().findAny().orElse(null);
        }
        return value;
    }

    /** The items of a collection or an array, or null for any other value. */
    static Object[] items(Object value) {
        if (!value.getClass().isArray()) {
            return value instanceof Collection ? ((Collection<?>) value).toArray() : null;
        }
        Object[] items = new Object[Array.getLength(value)];
        Arrays.setAll(items, index -> Array.get(value, index));
        return items;
    }

    boolean isTyped() {
        return kind != CellKind.CELL_KIND_UNSPECIFIED;
    }

    /** The kind as the field {@code $kind} of a plan's value spells it. */
    String kindName() {
        return kind.name().replace("CELL_KIND_", "").replace("_", "").toLowerCase(Locale.ROOT);
    }

    private static Cell number(Number number) {
        if (number instanceof BigDecimal) {
            return new Cell(((BigDecimal) number).toPlainString(), CellKind.CELL_KIND_NUMBER);
        } else if (!(number instanceof Double || number instanceof Float)) {
            return new Cell(number.toString(), CellKind.CELL_KIND_NUMBER);
        } else if (!Double.isFinite(number.doubleValue())) {
            return Double.isNaN(number.doubleValue()) ? BLANK : INFINITE;
        }
        // A float's own digits give 2.1f as 2.1. Digits past the 15th are noise, as in 0.1 + 0.2.
        BigDecimal exact = new BigDecimal(number.toString()).stripTrailingZeros();
        return number(exact.scale() > 0 ? exact.round(SPREADSHEET_DIGITS).stripTrailingZeros() : exact);
    }

    private static Cell timeOrText(Object value) {
        if (value instanceof Date) {
            // This takes in JDBC's dates and timestamps, which are in the default zone.
            LocalDateTime local = new java.sql.Timestamp(((Date) value).getTime()).toLocalDateTime();
            return timeOrText(value instanceof java.sql.Time ? local.toLocalTime() : local);
        } else if (value instanceof Instant) {
            return timeOrText(((Instant) value).atOffset(ZoneOffset.UTC));
        } else if (value instanceof ZonedDateTime) {
            return timeOrText(((ZonedDateTime) value).toOffsetDateTime());
        } else if (value instanceof OffsetTime) {
            return timeOrText(((OffsetTime) value).toLocalTime());
        } else if (value instanceof OffsetDateTime) {
            OffsetDateTime moment = ((OffsetDateTime) value).truncatedTo(ChronoUnit.MILLIS);
            return new Cell(moment.toString(), CellKind.CELL_KIND_DATE_TIME);
        } else if (value instanceof LocalDateTime) {
            LocalDateTime moment = ((LocalDateTime) value).truncatedTo(ChronoUnit.MILLIS);
            boolean isDate = moment.toLocalTime().equals(LocalTime.MIDNIGHT);
            return isDate ? timeOrText(moment.toLocalDate()) : new Cell(moment.toString(), CellKind.CELL_KIND_DATE_TIME);
        } else if (value instanceof LocalTime) {
            return new Cell(((LocalTime) value).truncatedTo(ChronoUnit.MILLIS).toString(), CellKind.CELL_KIND_TIME);
        } else if (value instanceof Duration) {
            Duration duration = ((Duration) value).truncatedTo(ChronoUnit.MILLIS);
            return new Cell((duration.isNegative() ? "-" : "") + duration.abs(), CellKind.CELL_KIND_DURATION);
        }
        CellKind kind = value instanceof LocalDate ? CellKind.CELL_KIND_DATE : CellKind.CELL_KIND_UNSPECIFIED;
        return new Cell(value.toString(), kind);
    }

    /** In the plan notation. */
    private static String list(Object[] items) {
        return Arrays.stream(items)
                .map(Cell::of)
                .filter(item -> !item.spelling.isBlank())
                .map(item -> quoted(item.spelling) + (item.isTyped() ? "{$kind=" + item.kindName() + "}" : ""))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** As a JSON string, which is how the notation quotes. */
    private static String quoted(String item) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char unit : item.toCharArray()) {
            boolean isSpecial = unit < ' ' || unit == '"' || unit == '\\';
            quoted.append(isSpecial ? String.format("\\u%04x", (int) unit) : String.valueOf(unit));
        }
        return quoted.append('"').toString();
    }
}
