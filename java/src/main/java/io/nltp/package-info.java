/**
 * Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles. Start from {@link io.nltp.LTP}.
 *
 * <p>Everything counts from 0, and ranges exclude their end. Offsets count UTF-16 units, so {@code
 * text.substring(word.start(), word.end())} is the word. Results are immutable, and hold no native memory.
 */
package io.nltp;
