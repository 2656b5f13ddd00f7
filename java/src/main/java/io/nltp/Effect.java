package io.nltp;

/** What a dictionary entry does where its text appears. */
public enum Effect {
  /** It is one word, unless that would cut a word that the model is sure of. It leaves a longer name whole. */
  PREFER,
  /** It is one word, whatever the model says. */
  FORCE,
  /** It is written with spaces, as {@code "中 将"}, matches the text without them, and is cut there. */
  SPLIT,
  /** It is never one word. */
  FORBID
}
