package io.github.sentplan;

import io.github.sentplan.v1.Trust;

/** The best text for one row of a table. */
public final class RowText {
    private final String text;
    private final Trust trust;
    private final double doubt;

    RowText(String text, Trust trust, double doubt) {
        this.text = text;
        this.trust = trust;
        this.doubt = doubt;
    }

    /** The text. */
    public String text() {
        return text;
    }

    /** The lowest trust of its sentences. */
    public Trust trust() {
        return trust;
    }

    /** An estimate, from 0 to 1, of the chance that it is wrong. */
    public double doubt() {
        return doubt;
    }

    @Override
    public String toString() {
        return "RowText[" + text + "]";
    }
}
