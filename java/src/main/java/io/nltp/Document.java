package io.nltp;

import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** An analysed text. It is immutable, and may outlive its model. */
public final class Document implements Serializable {
  @Serial private static final long serialVersionUID = 1L;

  private enum Format {
    JSON,
    CONLLU,
    HTML,
    TABLE
  }

  private final transient int[] packed;
  private final transient String text;
  private final transient List<Sentence> sentences;

  Document(int[] packed) {
    var unpacker = new Unpacker(packed);
    this.packed = packed;
    this.text = unpacker.text();
    this.sentences = unpacker.sentences();
  }

  /** The input, with U+FFFD for any lone surrogate. */
  public String text() {
    return text;
  }

  /** The sentences; none for blank text. */
  public List<Sentence> sentences() {
    return sentences;
  }

  /** The words of all sentences. */
  public List<Word> words() {
    return sentences.stream().flatMap(sentence -> sentence.words().stream()).toList();
  }

  /** The entities of all sentences. */
  public List<Span> entities() {
    return sentences.stream().flatMap(sentence -> sentence.entities().stream()).toList();
  }

  /** One line of JSON. Its offsets count code points, as in every language, and not UTF-16 units. */
  public String toJson() {
    return render(Format.JSON);
  }

  /** CoNLL-U, which has no place for roles. */
  public String toConllu() {
    return render(Format.CONLLU);
  }

  /** A standalone page that draws the document. */
  public String toHtml() {
    return render(Format.HTML);
  }

  /** A table for a terminal, with a row per word. */
  public String toTable() {
    return render(Format.TABLE);
  }

  private String render(Format format) {
    return new String(Native.render(packed, format.ordinal()));
  }

  @Serial
  private Object writeReplace() {
    return new SerialForm(toJson());
  }

  /** JSON, which later versions read too. The packed numbers change with each new field. */
  private record SerialForm(String json) implements Serializable {
    @Serial
    private Object readResolve() {
      Library.load();
      return new Document(Native.parse(json.toCharArray()));
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Document document && Arrays.equals(packed, document.packed);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(packed);
  }

  @Override
  public String toString() {
    return "Document" + words().stream().map(Word::text).toList();
  }
}
