// Reads lines on standard input, and prints one JSON document a line.

#include <iostream>
#include <nltp.hpp>
#include <string>

int main() try {
  nltp::Ltp ltp;
  for (std::string line; std::getline(std::cin, line);) {
    if (!line.empty() && line.back() == '\r') line.pop_back();
    std::cout << ltp.analyze(line).to_json() << std::endl;
  }
} catch (const nltp::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
