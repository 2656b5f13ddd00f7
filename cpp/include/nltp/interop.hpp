// Errors and arguments between C++ and nltp.h. Include <nltp.hpp>, not this file.
#pragma once

#include <nltp.h>

#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace nltp {

enum class ErrorKind {
  invalid_input = NLTP_INVALID_INPUT,
  not_found = NLTP_NOT_FOUND,
  io = NLTP_IO,
  invalid_model = NLTP_INVALID_MODEL,
  runtime = NLTP_RUNTIME,
  interrupted = NLTP_INTERRUPTED,
};

/// What every call throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const char* message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const noexcept { return kind_; }

 private:
  ErrorKind kind_;
};

namespace detail {

inline void check(nltp_status status) {
  if (status != NLTP_OK) throw Error(static_cast<ErrorKind>(status), nltp_last_error());
}

template <auto free>
struct Deleter {
  template <typename T>
  void operator()(T* pointer) const noexcept {
    free(pointer);
  }
};

template <typename T, auto free>
using Owner = std::unique_ptr<T, Deleter<free>>;

inline nltp_string borrow(std::string_view text) { return {text.data(), text.size()}; }

inline nltp_string borrow_optional(const std::optional<std::string>& text) {
  return text ? borrow(*text) : nltp_string{};
}

template <typename Range>
using Item = decltype(*std::begin(std::declval<const Range&>()));

}  // namespace detail

/// A parameter that takes a braced list or any container of strings. Like `string_view`, it only borrows them.
class Texts {
 public:
  Texts(std::initializer_list<std::string_view> texts) { add(texts); }

  template <typename Range, typename = std::enable_if_t<std::is_convertible_v<detail::Item<Range>, std::string_view>>>
  Texts(const Range& texts) {
    using Item = detail::Item<Range>;
    static_assert(std::is_lvalue_reference_v<Item> || std::is_trivially_destructible_v<Item>,
                  "this range makes temporary strings: collect them in a container first");
    add(texts);
  }

  const nltp_string* data() const noexcept { return texts_.data(); }
  size_t size() const noexcept { return texts_.size(); }

 private:
  template <typename Range>
  void add(const Range& texts) {
    for (const auto& text : texts) texts_.push_back(detail::borrow(text));
  }

  std::vector<nltp_string> texts_;
};

/// The same for a list of sentences, each a list of words.
class WordLists {
 public:
  WordLists(std::initializer_list<std::initializer_list<std::string_view>> sentences)
      : sentences_(sentences.begin(), sentences.end()) {}

  template <typename Range, typename = std::enable_if_t<std::is_convertible_v<detail::Item<Range>, Texts>>>
  WordLists(const Range& sentences) : sentences_(std::begin(sentences), std::end(sentences)) {}

  std::vector<nltp_words> borrow() const {
    std::vector<nltp_words> lists;
    for (const Texts& words : sentences_) lists.push_back({words.data(), words.size()});
    return lists;
  }

 private:
  std::vector<Texts> sentences_;
};

}  // namespace nltp
