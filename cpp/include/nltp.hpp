// nltp for C++17: Chinese words, tags, entities, syntax, semantic graphs and semantic roles.
// Text is UTF-8. Every failure is an nltp::Error.
#pragma once

#include <exception>
#include <functional>
#include <nltp/document.hpp>
#include <nltp/interop.hpp>
#include <type_traits>

namespace nltp {

enum class Task { seg = NLTP_SEG, pos = NLTP_POS, ner = NLTP_NER, dep = NLTP_DEP, sdp = NLTP_SDP, srl = NLTP_SRL };

/// What a dictionary entry does: see `nltp_effect`.
enum class Effect { prefer = NLTP_PREFER, force = NLTP_FORCE, split = NLTP_SPLIT, forbid = NLTP_FORBID };

struct Options {
  /// `small`, which is built in, or a model folder. On a GPU a model is a program: open only those that you trust.
  std::string model = "builtin:small";
  /// `ltp`, `detailed`, `pku` or `ud`.
  std::string scheme = "ltp";
  /// `auto`, `cpu`, `cuda` or `cuda:N`.
  std::string device = "auto";
  /// 0 is one for each CPU that the process may use.
  size_t threads = 0;
  /// The folder that holds libtorch's `lib`, if it is not to be searched for.
  std::string libtorch = "";
};

/// What to do with texts. A list of tasks converts to one: `ltp.analyze(text, {Task::pos, Task::ner})`.
struct Request {
  Request() = default;
  Request(std::initializer_list<Task> chosen) : tasks(chosen) {}
  Request(std::vector<Task> chosen) : tasks(std::move(chosen)) {}

  /// By default every task of the scheme. Words always come.
  std::optional<std::vector<Task>> tasks;
  /// If false, each text is one sentence.
  bool split = true;
  /// Asked on the calling thread, about twenty times a second, whether to give up with `ErrorKind::interrupted`.
  std::function<bool()> interrupted;
};

/// A text with the time at which it was written, which places a relative date in the scheme `detailed`.
struct Dated {
  std::string text;
  /// Like `2025-03-01` or `2025-03-01T09:30`. Empty if it is unknown.
  std::string now;
};

struct SplitOptions {
  /// Cut sentences of more characters at their best internal boundaries. 0 is no limit.
  size_t max_length = 0;
  /// A single line break ends nothing.
  bool hard_wrapped = false;
};

/// A sentence, and the slice of the input that it is.
struct SentenceSpan {
  std::string text;
  size_t start, end;
};

namespace detail {

// Calls a C function that fills `count` documents. No exception may unwind through that function.
template <typename Call>
std::vector<Document> documents(size_t count, const Request& request, Call call) {
  struct Context {
    const Request& request;
    std::exception_ptr thrown;
  } context{request, nullptr};
  const auto ask = [](void* pointer) {
    auto& asked = *static_cast<Context*>(pointer);
    try {
      return asked.request.interrupted && asked.request.interrupted();
    } catch (...) {
      asked.thrown = std::current_exception();
      return true;
    }
  };
  nltp_request raw{0, !request.split, ask, &context};
  if (request.tasks) {
    raw.tasks = NLTP_SEG;
    for (Task task : *request.tasks) raw.tasks |= static_cast<uint32_t>(task);
  }

  std::vector<nltp_document*> handles(count);
  std::vector<OwnedDocument> owners(count);
  const nltp_status status = call(&raw, handles.data());
  for (size_t index = 0; index < count; ++index) owners[index].reset(handles[index]);
  if (context.thrown) std::rethrow_exception(context.thrown);
  check(status);
  return {std::make_move_iterator(owners.begin()), std::make_move_iterator(owners.end())};
}

template <typename Call, typename Copy>
auto ranges(Call call, Copy copy_one) {
  nltp_ranges found;
  check(call(&found));
  const Owner<nltp_ranges, nltp_ranges_free> owner(&found);
  return copy_all(found.items, found.count, copy_one);
}

inline std::string slice(std::string_view text, Range at) {
  return std::string(text.substr(at.start, at.end - at.start));
}

// A NUL would silently cut the name short.
inline const char* terminated(const std::string& name) {
  if (name.find('\0') != std::string::npos) throw Error(ErrorKind::invalid_input, "a name or path holds a NUL");
  return name.c_str();
}

}  // namespace detail

/// Splits a text into sentences. Needs no model.
inline std::vector<SentenceSpan> sentences(std::string_view text, const SplitOptions& options = {}) {
  const nltp_split_options raw{options.max_length, options.hard_wrapped};
  return detail::ranges([&](nltp_ranges* found) { return nltp_sentences(detail::borrow(text), &raw, found); },
                        [&](Range at) { return SentenceSpan{detail::slice(text, at), at.start, at.end}; });
}

/// The encoder's output for a batch of sentences, and their words. It holds about a kilobyte a character.
class Hidden {
 public:
  const std::vector<std::vector<std::string>>& words() const& noexcept { return words_; }
  std::vector<std::vector<std::string>> words() && noexcept { return std::move(words_); }

 private:
  friend class Ltp;
  Hidden(nltp_hidden* handle, size_t count) : handle_(handle), count_(count) {}

  detail::Owner<nltp_hidden, nltp_hidden_free> handle_;
  size_t count_;
  std::vector<std::vector<std::string>> words_;
};

/// An opened model. One serves any number of threads. It can be moved, but not copied.
class Ltp {
 public:
  Ltp() : Ltp(Options{}) {}

  explicit Ltp(const Options& options) {
    using detail::terminated;
    const nltp_options raw{terminated(options.model), terminated(options.scheme), terminated(options.device),
                           options.threads, options.libtorch.empty() ? nullptr : terminated(options.libtorch)};
    nltp_ltp* handle = nullptr;
    detail::check(nltp_open(&raw, &handle));
    handle_.reset(handle);
  }

  std::string name() const { return info().name; }
  std::string scheme() const { return info().scheme; }
  std::string device() const { return info().device; }
  size_t threads() const { return info().threads; }

  /// The scheme's tasks.
  std::vector<Task> tasks() const {
    std::vector<Task> found;
    for (Task task : {Task::seg, Task::pos, Task::ner, Task::dep, Task::sdp, Task::srl}) {
      if (info().tasks & static_cast<uint32_t>(task)) found.push_back(task);
    }
    return found;
  }

  /// Analyses a text of any length.
  Document analyze(std::string_view text, const Request& request = {}) const {
    return std::move(analyze(Texts{text}, request).front());
  }

  /// A document for each text. This is much faster than a loop, with the same results.
  std::vector<Document> analyze(const Texts& texts, const Request& request = {}) const {
    return detail::documents(texts.size(), request, [&](const nltp_request* raw, nltp_document** out) {
      return nltp_analyze_batch(handle_.get(), texts.data(), texts.size(), raw, out);
    });
  }

  // Without this, a braced list could also be read as one string_view.
  std::vector<Document> analyze(std::initializer_list<std::string_view> texts, const Request& request = {}) const {
    return analyze(Texts(texts), request);
  }

  /// The same for texts that each have their time of writing.
  std::vector<Document> analyze_dated(const std::vector<Dated>& dated, const Request& request = {}) const {
    std::vector<nltp_string> texts, nows;
    for (const Dated& item : dated) {
      texts.push_back(detail::borrow(item.text));
      nows.push_back(detail::borrow(item.now));
    }
    return detail::documents(dated.size(), request, [&](const nltp_request* raw, nltp_document** out) {
      return nltp_analyze_dated(handle_.get(), texts.data(), nows.data(), dated.size(), raw, out);
    });
  }

  /// A one-sentence document for each list of words, which stay as they are.
  std::vector<Document> analyze_words(const WordLists& sentences, const Request& request = {}) const {
    const auto lists = sentences.borrow();
    return detail::documents(lists.size(), request, [&](const nltp_request* raw, nltp_document** out) {
      return nltp_analyze_words(handle_.get(), lists.data(), lists.size(), raw, out);
    });
  }

  /// Hands `take` a document for each string or `Dated` of any range, in order and in bounded memory. If the range
  /// throws, or a text cannot be used, the documents of the texts before it come first.
  template <typename Source, typename Take>
  void stream(Source&& texts, Take take, const Request& request = {}) const {
    const size_t enough = info().stream_batch_bytes;
    std::vector<Dated> batch;
    size_t bytes = 0;
    try {
      for (auto&& text : texts) {
        Dated next;
        if constexpr (std::is_same_v<std::decay_t<decltype(text)>, Dated>) {
          next = text;
        } else {
          next.text = std::string(text);
        }
        // A huge text may be refused, and must not take others with it.
        if (next.text.size() >= enough && !batch.empty()) deliver(std::exchange(batch, {}), take, request);
        bytes += batch.emplace_back(std::move(next)).text.size() + sizeof(Dated);
        if (bytes < enough) continue;
        bytes = 0;
        deliver(std::exchange(batch, {}), take, request);
      }
    } catch (...) {
      // Only the range can have thrown with texts pending.
      if (!batch.empty()) deliver(batch, take, request);
      throw;
    }
    deliver(batch, take, request);
  }

  /// Just a text's words.
  std::vector<std::string> cut(std::string_view text) const {
    return detail::ranges([&](nltp_ranges* found) { return nltp_cut(handle_.get(), detail::borrow(text), found); },
                          [&](Range at) { return detail::slice(text, at); });
  }

  /// The first stage: finds the words. Each text is one sentence, and each later stage gives an item for each.
  Hidden seg(const Texts& sentences) const {
    nltp_hidden* handle = nullptr;
    detail::check(nltp_seg(handle_.get(), sentences.data(), sentences.size(), &handle));
    return with_words(Hidden(handle, sentences.size()));
  }

  /// `seg` for given words.
  Hidden seg_words(const WordLists& sentences) const {
    const auto lists = sentences.borrow();
    nltp_hidden* handle = nullptr;
    detail::check(nltp_seg_words(handle_.get(), lists.data(), lists.size(), &handle));
    return with_words(Hidden(handle, lists.size()));
  }

  /// Runs any tasks on `hidden`, and gives a one-sentence document for each text.
  std::vector<Document> finish(const Hidden& hidden, const Request& request = {}) const {
    return detail::documents(hidden.count_, request, [&](const nltp_request* raw, nltp_document** out) {
      return nltp_finish(handle_.get(), hidden.handle_.get(), hidden.count_, raw, out);
    });
  }

  /// A tag per word.
  std::vector<std::vector<std::string>> pos(const Hidden& hidden) const {
    return per_word<std::string>(hidden, Task::pos, [](size_t, const Word& word) { return word.pos.value(); });
  }

  /// The syntactic tree, an edge per word.
  std::vector<std::vector<Edge>> dep(const Hidden& hidden) const {
    const auto edge = [](size_t index, const Word& word) { return Edge{index, word.head, word.deprel.value()}; };
    return per_word<Edge>(hidden, Task::dep, edge);
  }

  std::vector<std::vector<Span>> ner(const Hidden& hidden) const {
    return layer(hidden, Task::ner, &Sentence::entities);
  }
  std::vector<std::vector<Edge>> sdp(const Hidden& hidden) const { return layer(hidden, Task::sdp, &Sentence::edges); }
  std::vector<std::vector<Frame>> srl(const Hidden& hidden) const {
    return layer(hidden, Task::srl, &Sentence::frames);
  }

  /// Makes a word come out whole, with the tag and entity label if given. Other threads may be analysing.
  void add_word(std::string_view word, const std::optional<std::string>& pos = {},
                const std::optional<std::string>& entity = {}, Effect effect = Effect::prefer) {
    add_words({word}, pos, entity, effect);
  }

  /// Adds all of the words or, if one is invalid, none.
  void add_words(const Texts& words, const std::optional<std::string>& pos = {},
                 const std::optional<std::string>& entity = {}, Effect effect = Effect::prefer) {
    const auto entries = detail::copy_all(words.data(), words.size(), [&](nltp_string word) {
      return nltp_entry{word, detail::borrow_optional(pos), detail::borrow_optional(entity)};
    });
    detail::check(nltp_add_entries(handle_.get(), entries.data(), entries.size(), static_cast<nltp_effect>(effect)));
  }

  /// Adds the entries of a file with `word [frequency] [tag] [entity] [effect]` a line.
  void init_dict(const std::string& path) { detail::check(nltp_init_dict(handle_.get(), detail::terminated(path))); }

  /// Removes an entry, and says whether there was one.
  bool remove_word(std::string_view word) {
    bool removed = false;
    detail::check(nltp_remove_word(handle_.get(), detail::borrow(word), &removed));
    return removed;
  }

 private:
  template <typename Take>
  void deliver(const std::vector<Dated>& texts, Take& take, const Request& request) const {
    std::vector<Document> documents;
    try {
      documents = analyze_dated(texts, request);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_input || texts.empty()) throw;
      // One text refuses its whole batch. Taken singly, they stop at that one.
      for (const Dated& text : texts) take(std::move(analyze_dated({text}, request).front()));
    }
    for (Document& document : documents) take(std::move(document));
  }

  nltp_info info() const {
    nltp_info described;
    detail::check(nltp_describe(handle_.get(), &described));
    return described;
  }

  Hidden with_words(Hidden hidden) const {
    hidden.words_ = per_word<std::string>(hidden, Task::seg, [](size_t, const Word& word) { return word.text; });
    return hidden;
  }

  template <typename T, typename Pick>
  std::vector<std::vector<T>> per_word(const Hidden& hidden, Task task, Pick pick) const {
    std::vector<std::vector<T>> results;
    for (const Document& document : finish(hidden, {task})) {
      auto& items = results.emplace_back();
      for (const Word& word : document.words()) items.push_back(pick(items.size(), word));
    }
    return results;
  }

  template <typename T>
  std::vector<std::vector<T>> layer(const Hidden& hidden, Task task,
                                    std::optional<std::vector<T>> Sentence::* member) const {
    std::vector<std::vector<T>> results;
    for (Document& document : finish(hidden, {task})) {
      auto& items = results.emplace_back();
      if (!document.sentences.empty()) items = std::move((document.sentences.front().*member).value());
    }
    return results;
  }

  detail::Owner<nltp_ltp, nltp_close> handle_;
};

}  // namespace nltp
