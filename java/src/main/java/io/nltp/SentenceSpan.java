package io.nltp;

import java.io.Serializable;

/**
 * A sentence, and the slice of the input that it is.
 *
 * @param text without the white space around it
 * @param start where it starts
 * @param end where it ends
 */
public record SentenceSpan(String text, int start, int end) implements Serializable {}
