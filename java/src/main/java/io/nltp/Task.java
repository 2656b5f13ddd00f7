package io.nltp;

/** A layer of analysis. */
public enum Task {
  /** Words, which always come. */
  SEG,
  /** Part-of-speech tags. */
  POS,
  /** Named entities. */
  NER,
  /** The syntactic dependency tree. */
  DEP,
  /** The semantic dependency graph. */
  SDP,
  /** Predicates and their semantic roles. */
  SRL
}
