// The C++ side of tests/workloads/__init__.py.

#include <chrono>
#include <fstream>
#include <iostream>
#include <nltp.hpp>

namespace {

size_t count_words(const nltp::Document& document) {
  size_t words = 0;
  for (const nltp::Sentence& sentence : document.sentences) words += sentence.words.size();
  return words;
}

size_t count_parsed_words(const std::string& json) {
  size_t words = 0;
  for (size_t at = 0; (at = json.find("\"deprel\":", at + 1)) != std::string::npos;) ++words;
  return words;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::vector<std::string> texts;
  std::ifstream file(argv[1]);
  for (std::string line; std::getline(file, line);) texts.push_back(line);

  const nltp::Ltp ltp;
  std::string work;
  for (size_t count; std::cin >> work >> count;) {
    const auto start = std::chrono::steady_clock::now();
    size_t words = 0;
    for (size_t index = 0; index < count; ++index) {
      const std::string& text = texts[index % texts.size()];
      if (work == "batch") {
        for (const nltp::Document& document : ltp.analyze(texts)) words += count_words(document);
      } else if (work == "single") {
        words += count_words(ltp.analyze(text));
      } else if (work == "json") {
        words += count_parsed_words(ltp.analyze(text).to_json());
      } else {
        const nltp::Ltp other;
        words += other.pos(other.seg({text}))[0].size();
      }
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::cout << elapsed.count() << ' ' << words << std::endl;
  }
}
