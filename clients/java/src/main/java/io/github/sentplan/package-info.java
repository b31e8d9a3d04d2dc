/**
 * Clients for sentplan, a sentence planner that learns from examples. Start with {@link
 * io.github.sentplan.PlannerClient#connect(String)}.
 *
 * <p>Clients are thread-safe. Each call has a blocking form, which throws a {@link
 * io.github.sentplan.SentplanException}, and a form ending in {@code Async}, whose future fails with one. Interrupting
 * the first or cancelling the second cancels the call.
 *
 * <p>Examples, options and most results are the messages in {@code io.github.sentplan.v1}.
 */
package io.github.sentplan;
