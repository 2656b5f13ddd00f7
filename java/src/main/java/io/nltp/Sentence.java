package io.nltp;

import java.io.Serializable;
import java.util.List;

/**
 * A sentence. The lists of tasks that were not asked for are empty.
 *
 * @param start where its first word starts in the document's text
 * @param end where its last word ends
 * @param words at least one
 * @param entities in order
 * @param frames the predicates that have arguments, in order
 * @param edges the semantic graph, by dependent
 */
public record Sentence(
    int start, int end, List<Word> words, List<Span> entities, List<Frame> frames, List<Edge> edges)
    implements Serializable {}
