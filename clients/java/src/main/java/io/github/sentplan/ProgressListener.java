package io.github.sentplan;

import io.github.sentplan.v1.Progress;

/** Hears of each epoch of a run, once and in order, on one of the client's threads. */
@FunctionalInterface
public interface ProgressListener {
    /** Takes the sampler's state after an epoch. An exception thrown here fails the call, as an interrupt does. */
    void onEpoch(Progress progress);
}
