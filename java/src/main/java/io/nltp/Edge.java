package io.nltp;

import java.io.Serializable;

/**
 * An edge of a tree or graph, between words of one sentence.
 *
 * @param dependent the index of the dependent
 * @param head the index of the head, or {@link Word#NO_HEAD} for the root
 * @param label the relation
 */
public record Edge(int dependent, int head, String label) implements Serializable {}
