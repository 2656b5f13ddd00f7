package io.nltp;

import java.io.Serializable;

/**
 * An entity or an argument. An entity may start or end inside a word.
 *
 * @param label the entity's type or the argument's role
 * @param text as in the input
 * @param start where it starts in the document's text
 * @param end where it ends
 * @param startWord the index in the sentence of the first word that covers it
 * @param endWord the index after the last
 * @param reading what a time or an amount means, or {@link Reading#NONE}
 */
public record Span(String label, String text, int start, int end, int startWord, int endWord, Reading reading)
    implements Serializable {
  /** A span with no reading. */
  public Span(String label, String text, int start, int end, int startWord, int endWord) {
    this(label, text, start, end, startWord, endWord, Reading.NONE);
  }
}
