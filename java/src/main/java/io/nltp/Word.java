package io.nltp;

import java.io.Serializable;

/**
 * A word.
 *
 * @param text as in the input
 * @param start where it starts in the document's text
 * @param end where it ends
 * @param pos its part of speech, or null without {@link Task#POS}
 * @param head the index of its head in the sentence, or {@link #NO_HEAD}
 * @param deprel its relation to its head, or null without {@link Task#DEP}
 */
public record Word(String text, int start, int end, String pos, int head, String deprel) implements Serializable {
  /** The head of a root, and of a word that was not parsed. */
  public static final int NO_HEAD = -1;
}
