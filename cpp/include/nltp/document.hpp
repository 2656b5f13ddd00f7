// Results. Offsets count bytes, everything counts from 0, and ranges exclude their end.
// Include <nltp.hpp>, not this file.
#pragma once

#include <nltp/interop.hpp>
#include <utility>
#include <variant>

namespace nltp {

using Range = nltp_range;

struct Word {
  std::string text;
  size_t start, end;
  std::optional<std::string> pos;
  /// An index in the sentence. Empty for the root, and where there is no `deprel`.
  std::optional<size_t> head;
  std::optional<std::string> deprel;
};

/// A number, or a time or duration in ISO 8601.
using Value = std::variant<double, std::string>;

/// What a time or an amount means, in the scheme `detailed`. For any other span it is empty.
struct Reading {
  std::optional<Value> value, low, high;
  std::optional<std::string> unit, per, date;
  bool approximate = false;
};

/// An entity or an argument.
struct Span {
  std::string label, text;
  size_t start, end;
  /// The fewest words of the sentence that cover it.
  Range words;
  Reading reading{};
};

struct Frame {
  size_t predicate;
  std::vector<Span> arguments;
};

/// An edge of a tree or graph, between words of one sentence. The root has no head.
struct Edge {
  size_t dependent;
  std::optional<size_t> head;
  std::string label;
};

/// The layers of tasks that were not asked for are `nullopt`.
struct Sentence {
  size_t start, end;
  std::vector<Word> words;
  std::optional<std::vector<Span>> entities;
  std::optional<std::vector<Frame>> frames;
  std::optional<std::vector<Edge>> edges;
};

namespace detail {

inline std::string copy(nltp_string text) { return {text.data, text.size}; }

inline std::optional<std::string> copy_optional(nltp_string text) {
  return text.data ? std::optional(copy(text)) : std::nullopt;
}

inline std::optional<size_t> head(size_t index) { return index == NLTP_NO_HEAD ? std::nullopt : std::optional(index); }

template <typename Raw, typename Copy>
auto copy_all(const Raw* items, size_t count, Copy copy_one) {
  std::vector<decltype(copy_one(*items))> copies;
  copies.reserve(count);
  for (size_t index = 0; index < count; ++index) copies.push_back(copy_one(items[index]));
  return copies;
}

inline Word word(const nltp_word& raw) {
  return {copy(raw.text), raw.start, raw.end, copy_optional(raw.pos), head(raw.head), copy_optional(raw.deprel)};
}

inline Span span(const nltp_span& raw) { return {copy(raw.label), copy(raw.text), raw.start, raw.end, raw.words}; }

inline std::optional<Value> value(const nltp_value& raw) {
  if (raw.is_number) return Value(raw.number);
  return raw.iso.data ? std::optional(Value(copy(raw.iso))) : std::nullopt;
}

inline Reading reading(const nltp_document* document, size_t sentence, size_t entity) {
  nltp_reading raw;
  check(nltp_entity_reading(document, sentence, entity, &raw));
  return {value(raw.value),       value(raw.low),          value(raw.high), copy_optional(raw.unit),
          copy_optional(raw.per), copy_optional(raw.date), raw.approximate};
}

inline Frame frame(const nltp_frame& raw) { return {raw.predicate, copy_all(raw.arguments, raw.argument_count, span)}; }

inline Edge edge(const nltp_edge& raw) { return {raw.dependent, head(raw.head), copy(raw.label)}; }

inline Sentence sentence(const nltp_sentence& raw) {
  Sentence result{raw.start, raw.end, copy_all(raw.words, raw.word_count, word), {}, {}, {}};
  if (raw.entities) result.entities = copy_all(raw.entities, raw.entity_count, span);
  if (raw.frames) result.frames = copy_all(raw.frames, raw.frame_count, frame);
  if (raw.edges) result.edges = copy_all(raw.edges, raw.edge_count, edge);
  return result;
}

using OwnedDocument = Owner<nltp_document, nltp_document_free>;

}  // namespace detail

/// An analysed text. It is an ordinary value, which owns its strings and may outlive its model.
class Document {
 public:
  explicit Document(detail::OwnedDocument handle) : handle_(std::move(handle)) {
    nltp_content content;
    detail::check(nltp_document_read(handle_.get(), &content));
    text = detail::copy(content.text);
    sentences = detail::copy_all(content.sentences, content.sentence_count, detail::sentence);
    for (size_t sentence = 0; sentence < sentences.size(); ++sentence) {
      for (size_t entity = 0; entity < content.sentences[sentence].entity_count; ++entity) {
        (*sentences[sentence].entities)[entity].reading = detail::reading(handle_.get(), sentence, entity);
      }
    }
  }

  std::string text;
  /// Empty for blank text.
  std::vector<Sentence> sentences;

  /// The words of all sentences.
  std::vector<Word> words() const {
    std::vector<Word> all;
    for (const Sentence& sentence : sentences) all.insert(all.end(), sentence.words.begin(), sentence.words.end());
    return all;
  }

  /// The entities of all sentences.
  std::vector<Span> entities() const {
    std::vector<Span> all;
    for (const Sentence& sentence : sentences) {
      if (sentence.entities) all.insert(all.end(), sentence.entities->begin(), sentence.entities->end());
    }
    return all;
  }

  /// One line, whose offsets count code points. Every format shows the analysis as it was, whatever has been edited.
  std::string to_json() const { return render(NLTP_JSON); }
  std::string to_conllu() const { return render(NLTP_CONLLU); }
  std::string to_html() const { return render(NLTP_HTML); }
  std::string to_table() const { return render(NLTP_TABLE); }

 private:
  std::string render(nltp_format format) const {
    nltp_string rendered;
    detail::check(nltp_document_render(handle_.get(), format, &rendered));
    return detail::copy(rendered);
  }

  std::shared_ptr<const nltp_document> handle_;
};

}  // namespace nltp
