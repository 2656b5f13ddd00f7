// What is particular to C++. tests/ at the top checks that the results match the other languages'.

#include <gtest/gtest.h>

#include <future>
#include <generator>
#include <list>
#include <nltp.hpp>

namespace {

const std::string text = "𠮷田叫汤姆去拿外衣😀。北京下雪了。";

// Made before libtorch is opened, so destroyed after libtorch's own globals are.
std::unique_ptr<nltp::Ltp> global;

const nltp::Ltp& ltp() { return *(global ? global : global = std::make_unique<nltp::Ltp>()); }

template <typename Work>
std::optional<nltp::ErrorKind> failure(Work work) try {
  work();
  return std::nullopt;
} catch (const nltp::Error& error) {
  return error.kind();
}

TEST(Cpp, OffsetsAreBytes) {
  std::string joined;
  for (const nltp::Word& word : ltp().analyze(text).words()) joined += text.substr(word.start, word.end - word.start);
  EXPECT_EQ(joined, text);
}

TEST(Cpp, ABatchIsAnyListOfStrings) {
  EXPECT_EQ(ltp().analyze({"你好", "再见"}).at(1).text, "再见");
  EXPECT_EQ(ltp().analyze({text}).size(), 1u);
  EXPECT_EQ(ltp().analyze(std::list<std::string>{"你好", text}).at(1).text, text);
  EXPECT_TRUE(ltp().analyze(std::vector<std::string_view>{}).empty());
  EXPECT_EQ(ltp().analyze_words({{"你", "好"}, {"再见"}}).at(0).words().size(), 2u);
}

TEST(Cpp, ResultsOutliveTheirModelAndAMovedModelThrows) {
  std::optional<nltp::Ltp> first(std::in_place);
  const nltp::Document document = first->analyze(text);
  const nltp::Hidden hidden = first->seg({text});
  std::optional<nltp::Ltp> second = std::move(first);
  EXPECT_EQ(failure([&] { first->analyze(text); }), nltp::ErrorKind::invalid_input);
  EXPECT_EQ(second->pos(hidden).at(0).size(), hidden.words().at(0).size());
  second.reset();
  EXPECT_EQ(nltp::Document(document).to_json(), ltp().analyze(text).to_json());
}

TEST(Cpp, ThreadsShareAModel) {
  const std::string expected = ltp().analyze(text).to_json();
  std::vector<std::future<std::string>> results;
  while (results.size() < 3)
    results.push_back(std::async(std::launch::async, [] { return ltp().analyze(text).to_json(); }));
  for (auto& result : results) EXPECT_EQ(result.get(), expected);
}

TEST(Cpp, ALongCallCanBeStopped) {
  const std::vector<std::string_view> many(200'000, text);
  nltp::Request request;
  request.interrupted = [] { return true; };
  EXPECT_EQ(failure([&] { ltp().analyze(many, request); }), nltp::ErrorKind::interrupted);
  request.interrupted = []() -> bool { throw std::logic_error("the caller's own"); };
  EXPECT_THROW(ltp().analyze(many, request), std::logic_error);
}

TEST(Cpp, AStreamDeliversWhatCameBeforeAFault) {
  const auto failing = []() -> std::generator<std::string> {
    co_yield "一";
    co_yield "二";
    throw std::logic_error("the source's own");
  };
  std::string found;
  const auto take = [&](const nltp::Document& document) { found += document.text; };
  EXPECT_THROW(ltp().stream(failing(), take), std::logic_error);
  EXPECT_EQ(failure([&] { ltp().stream(std::vector{"三", "\xff", "四"}, take); }), nltp::ErrorKind::invalid_input);
  EXPECT_EQ(found, "一二三");
}

TEST(Cpp, BadBytesAreRefused) {
  EXPECT_EQ(failure([] { ltp().cut("\xe4\xbd"); }), nltp::ErrorKind::invalid_input);
  EXPECT_EQ(failure([] { nltp::Ltp({std::string("small\0er", 8)}); }), nltp::ErrorKind::invalid_input);
}

}  // namespace
