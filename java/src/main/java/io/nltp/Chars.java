package io.nltp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** Strings as the arrays that native code takes, with any null named. */
final class Chars {
  private Chars() {}

  static char[] of(String text, String name) {
    return Objects.requireNonNull(text, () -> name + " is null").toCharArray();
  }

  static char[] optional(Object text) {
    return text == null ? null : text.toString().toCharArray();
  }

  static char[][] ofTexts(List<String> texts) {
    return each(Objects.requireNonNull(texts, "the list of texts is null"), index -> "text " + index);
  }

  static char[][][] ofWords(List<? extends List<String>> sentences) {
    var lists = new ArrayList<char[][]>();
    for (List<String> words : Objects.requireNonNull(sentences, "the list of sentences is null")) {
      int sentence = lists.size();
      Objects.requireNonNull(words, () -> "sentence " + sentence + " is null");
      lists.add(each(words, index -> "word " + index + " of sentence " + sentence));
    }
    return lists.toArray(char[][][]::new);
  }

  static List<String> strings(char[][] texts) {
    return Arrays.stream(texts).map(String::new).toList();
  }

  private static char[][] each(List<String> texts, IntFunction<String> name) {
    var arrays = new ArrayList<char[]>();
    for (String text : texts) {
      arrays.add(Objects.requireNonNull(text, () -> name.apply(arrays.size()) + " is null").toCharArray());
    }
    return arrays.toArray(char[][]::new);
  }
}
