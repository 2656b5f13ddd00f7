package io.nltp;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serial;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * An opened model. One serves any number of threads. It is serialised as its options and its dictionary.
 *
 * <pre>{@code
 * try (var ltp = new LTP()) {
 *   System.out.println(ltp.analyze("他叫汤姆去拿外衣。").toJson());
 * }
 * }</pre>
 *
 * <p>Where a call takes tasks, naming none runs every task of the scheme, and words always come.
 *
 * <p>Calls throw {@link IllegalArgumentException} for unusable input, {@link NullPointerException} for null, {@link
 * UncheckedIOException} for a missing or unreadable file, {@link ModelException} for a damaged model, {@link
 * NltpException} if libtorch or a device fails, and {@link IllegalStateException} after {@link #close}. A long call on
 * an interrupted thread throws {@link java.util.concurrent.CancellationException}, and leaves it interrupted.
 */
public final class LTP implements AutoCloseable, Serializable {
  @Serial private static final long serialVersionUID = 1L;

  private final transient Options options;
  private final transient Handle handle;
  private final transient String name;
  private final transient String scheme;
  private final transient String device;
  private final transient List<Task> tasks;
  private final transient int threads;
  private final transient long streamBatchBytes;
  private transient SerialModel lastWritten;

  /** Opens the {@code small} model, which is in the jar, with the {@code ltp} scheme. */
  public LTP() {
    this(new Options());
  }

  /** Opens a model. */
  public LTP(Options options) {
    this(options, open(options));
  }

  private LTP(Options options, long id) {
    this.options = options;
    handle = new Handle(id, "LTP");
    var facts = Chars.strings(Native.describe(handle)).iterator();
    name = facts.next();
    scheme = facts.next();
    device = facts.next();
    tasks = Stream.of(facts.next().toUpperCase(Locale.ROOT).split(" ")).map(Task::valueOf).toList();
    threads = Integer.parseInt(facts.next());
    streamBatchBytes = Long.parseLong(facts.next());
  }

  /** Splits a text into sentences. Needs no model. */
  public static List<SentenceSpan> sentences(String text) {
    return sentences(text, 0, false);
  }

  /**
   * Splits a text into sentences. Needs no model.
   *
   * @param maxLength sentences of more code points are cut at their best internal boundaries; 0 is no limit
   * @param hardWrapped whether the text is wrapped at a fixed width, so that a single line break ends nothing
   */
  public static List<SentenceSpan> sentences(String text, int maxLength, boolean hardWrapped) {
    if (maxLength < 0) {
      throw new IllegalArgumentException("maxLength must not be negative, but is " + maxLength);
    }
    Library.load();
    int[] ends = Native.sentences(Chars.of(text, "the text"), maxLength == 0 ? Native.DEFAULT : maxLength, hardWrapped);
    return IntStream.iterate(0, at -> at < ends.length, at -> at + 2)
        .mapToObj(at -> new SentenceSpan(text.substring(ends[at], ends[at + 1]), ends[at], ends[at + 1]))
        .toList();
  }

  /** The model's name. */
  public String name() {
    return name;
  }

  /** The scheme's name. */
  public String scheme() {
    return scheme;
  }

  /** The device in use, which is never {@code auto}. */
  public String device() {
    return device;
  }

  /** The scheme's tasks. */
  public List<Task> tasks() {
    return tasks;
  }

  /** How many workers there are. */
  public int threads() {
    return threads;
  }

  /** Analyses a text of any length. */
  public Document analyze(String text, Task... tasks) {
    return analyze(text, Request.of(tasks));
  }

  /** Analyses a text of any length, with or without splitting it into sentences. */
  public Document analyze(String text, Request request) {
    char[][] texts = {Chars.of(text, "the text")};
    return new Document(Native.analyze(handle, texts, request.flags(), request.split())[0]);
  }

  /** A document for each text. This is much faster than a loop, with the same results. */
  public List<Document> analyze(List<String> texts, Task... tasks) {
    return analyze(texts, Request.of(tasks));
  }

  /** A document for each text, with or without splitting them into sentences. */
  public List<Document> analyze(List<String> texts, Request request) {
    return documents(Native.analyze(handle, Chars.ofTexts(texts), request.flags(), request.split()));
  }

  /** A one-sentence document for each list of words, which stay as they are. */
  public List<Document> analyzeWords(List<? extends List<String>> sentences, Task... tasks) {
    return documents(Native.analyzeWords(handle, Chars.ofWords(sentences), Request.of(tasks).flags()));
  }

  /**
   * A document for each text, lazily, in order and in bounded memory. Closing the result closes {@code texts}. If
   * that throws, the documents of its earlier texts come first.
   */
  public Stream<Document> stream(Stream<String> texts, Task... tasks) {
    return stream(texts, Request.of(tasks));
  }

  /** {@link #stream(Stream, Task...)}, with or without splitting the texts into sentences. */
  public Stream<Document> stream(Stream<String> texts, Request request) {
    var batches = new Batches<>(texts.iterator(), String::length, streamBatchBytes, batch -> analyze(batch, request));
    return StreamSupport.stream(batches, false).onClose(texts::close);
  }

  /** Analyses a text whose time of writing is known. */
  public Document analyzeDated(Dated text, Task... tasks) {
    return analyzeDated(List.of(text), Request.of(tasks)).getFirst();
  }

  /** {@link #analyze(List, Request)} for texts that each have their time of writing. */
  public List<Document> analyzeDated(List<Dated> texts, Request request) {
    char[][] content = Chars.ofTexts(texts.stream().map(Dated::text).toList());
    char[][] nows = Chars.ofTexts(texts.stream().map(text -> text.now() == null ? "" : text.now().toString()).toList());
    return documents(Native.analyzeDated(handle, content, nows, request.flags(), request.split()));
  }

  /** {@link #stream(Stream, Request)} for texts that each have their time of writing. */
  public Stream<Document> streamDated(Stream<Dated> texts, Request request) {
    var batches =
        new Batches<>(
            texts.iterator(), text -> text.text().length(), streamBatchBytes, batch -> analyzeDated(batch, request));
    return StreamSupport.stream(batches, false).onClose(texts::close);
  }

  /** Just a text's words. */
  public List<String> cut(String text) {
    return analyze(text, Task.SEG).words().stream().map(Word::text).toList();
  }

  /** The first stage: finds the words. Each text is one sentence, and each later stage gives an item for each. */
  public Hidden seg(List<String> sentences) {
    return new Hidden(Native.seg(handle, Chars.ofTexts(sentences)));
  }

  /** {@link #seg} for given words. */
  public Hidden segWords(List<? extends List<String>> sentences) {
    return new Hidden(Native.segWords(handle, Chars.ofWords(sentences)));
  }

  /** Runs any tasks on {@code hidden}, and gives a one-sentence document for each text. */
  public List<Document> finish(Hidden hidden, Task... tasks) {
    Objects.requireNonNull(hidden, "hidden is null");
    return documents(Native.finish(handle, hidden.handle, Request.of(tasks).flags()));
  }

  /** A tag per word. */
  public List<List<String>> pos(Hidden hidden) {
    return stage(hidden, Task.POS, sentence -> sentence.words().stream().map(Word::pos).toList());
  }

  /** The entities. */
  public List<List<Span>> ner(Hidden hidden) {
    return stage(hidden, Task.NER, Sentence::entities);
  }

  /** The syntactic tree, an edge per word. */
  public List<List<Edge>> dep(Hidden hidden) {
    return stage(hidden, Task.DEP, sentence -> tree(sentence.words()));
  }

  /** The semantic graph. */
  public List<List<Edge>> sdp(Hidden hidden) {
    return stage(hidden, Task.SDP, Sentence::edges);
  }

  /** The predicates that have arguments. */
  public List<List<Frame>> srl(Hidden hidden) {
    return stage(hidden, Task.SRL, Sentence::frames);
  }

  /** Makes a word come out whole, as {@link Effect#PREFER} describes. Other threads may be analysing. */
  public void addWord(String word) {
    addWord(word, null, null);
  }

  /** Makes a word come out whole, with the tag and the entity label unless they are null. */
  public void addWord(String word, String pos, String entity) {
    addWords(List.of(new Entry(word, pos, entity)));
  }

  /** Adds all of the entries or, if one is invalid, none. */
  public void addWords(Collection<Entry> entries) {
    Native.addWords(handle, entries.stream().map(Entry::fields).toArray(char[][][]::new));
  }

  /** Adds the entries of a file, {@code word [frequency] [tag] [entity] [effect]} a line, or none if one is invalid. */
  public void initDict(Path path) {
    String file = Objects.requireNonNull(path, "path is null").toString();
    if (path.getFileSystem() == FileSystems.getDefault()) {
      Native.initDict(handle, file.toCharArray());
      return;
    }
    // Native code cannot open a path inside a jar.
    try (InputStream content = Files.newInputStream(path)) {
      initDictFrom(content, file);
    } catch (IOException error) {
      throw unreadable(file, error);
    }
  }

  /** {@link #initDict} for a resource or any other stream, which is left open. Errors call it {@code name}. */
  public void initDictFrom(InputStream content, String name) {
    // This is what getResourceAsStream gives for a missing resource.
    Objects.requireNonNull(content, () -> "the stream of " + name + " is null");
    try {
      Native.initDictFrom(handle, content.readAllBytes(), Chars.of(name, "name"));
    } catch (IOException error) {
      throw unreadable(name, error);
    }
  }

  /** Removes the entry for a text, whatever its effect, and says whether there was one. */
  public boolean removeWord(String word) {
    return Native.removeWord(handle, Chars.of(word, "word"));
  }

  /** Frees the model, once the calls that other threads have under way are done. Closing again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "LTP[" + name + ", scheme=" + scheme + ", device=" + device + ", threads=" + threads + "]";
  }

  /** The same model, with a dictionary of its own that starts as this one's. */
  LTP copy() {
    return new LTP(options, Native.copy(handle));
  }

  void addSerialEntries(String json) {
    Native.addEntries(handle, json.toCharArray());
  }

  @Serial
  private synchronized Object writeReplace() {
    long revision = Native.revision(handle);
    if (lastWritten == null || lastWritten.revision() != revision) {
      lastWritten = new SerialModel(options, UUID.randomUUID(), revision, new String(Native.entries(handle)));
    }
    return lastWritten;
  }

  private static long open(Options options) {
    Objects.requireNonNull(options, "options is null");
    Library.load();
    return Native.open(
        options.model().toCharArray(),
        options.scheme().toCharArray(),
        options.device().toCharArray(),
        options.threads() == 0 ? Native.DEFAULT : options.threads(),
        Chars.optional(options.libtorch()));
  }

  private <T> List<List<T>> stage(Hidden hidden, Task task, Function<Sentence, List<T>> layer) {
    return finish(hidden, task).stream()
        .map(document -> document.sentences().stream().findFirst().map(layer).orElse(List.of()))
        .toList();
  }

  private static UncheckedIOException unreadable(String name, IOException error) {
    return new UncheckedIOException("cannot read " + name + ": " + error, error);
  }

  private static List<Edge> tree(List<Word> words) {
    return IntStream.range(0, words.size())
        .mapToObj(index -> new Edge(index, words.get(index).head(), words.get(index).deprel()))
        .toList();
  }

  private static List<Document> documents(int[][] packed) {
    return Arrays.stream(packed).map(Document::new).toList();
  }
}
