package io.nltp;

import java.io.Serializable;
import java.util.List;

/**
 * A predicate and its arguments.
 *
 * @param predicate its index in the sentence
 * @param arguments in order; they overlap neither each other nor the predicate
 */
public record Frame(int predicate, List<Span> arguments) implements Serializable {}
