// A C++17 program written for 0.1.0: its manual's tour, with the structs filled by position. Never adapt it.

#include <iostream>
#include <nltp.hpp>

int main() {
  nltp::Ltp ltp(nltp::Options{"small", "ltp", "auto", 2, ""});
  ltp.add_word("东西快线", "ns", "Ns");
  ltp.add_words({"外衣"});

  const nltp::Document document = ltp.analyze("他叫汤姆去拿外衣。东西快线开通了。");
  for (const nltp::Span& entity : document.entities()) std::cout << entity.label << ' ' << entity.text << '\n';

  std::cout << ltp.analyze({"北京下雪了。", "明天放假。"}, {nltp::Task::pos})[1].to_json() << '\n';
  std::cout << ltp.analyze_words({{"他", "叫", "汤姆"}}, {nltp::Task::dep})[0].to_conllu();
  ltp.stream(std::vector<std::string>{"你好"}, [](const nltp::Document& next) { std::cout << next.text << '\n'; });

  const nltp::Hidden hidden = ltp.seg({"他叫汤姆去拿外衣。"});
  std::cout << hidden.words()[0][0] << ' ' << ltp.pos(hidden)[0][0] << '\n';
}
