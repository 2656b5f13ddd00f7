// The main calls, one after another.

#include <iostream>
#include <nltp.hpp>

int main() {
  nltp::Options options;
  options.threads = 2;
  nltp::Ltp ltp(options);
  ltp.add_word("东西快线", "ns", "Ns");

  // Every task, on text of any length.
  const nltp::Document document = ltp.analyze("他叫汤姆去拿外衣。东西快线开通了。");
  for (const nltp::Span& entity : document.entities()) std::cout << entity.label << ' ' << entity.text << '\n';

  // Some tasks, on a batch or on given words.
  std::cout << ltp.analyze({"北京下雪了。", "明天放假。"}, {nltp::Task::pos})[1].to_json() << '\n';
  std::cout << ltp.analyze_words({{"他", "叫", "汤姆"}}, {nltp::Task::dep})[0].to_conllu();

  // In stages, which share one run of the encoder.
  const nltp::Hidden hidden = ltp.seg({"他叫汤姆去拿外衣。"});
  std::cout << hidden.words()[0][0] << ' ' << ltp.pos(hidden)[0][0] << '\n';
}
