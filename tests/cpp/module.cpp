// nltp.hpp as a Python module, for the shared tests. Results become the dicts of the JSON, with C++'s own offsets.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <nltp.hpp>

namespace py = pybind11;
using namespace py::literals;

namespace {

using Strings = std::vector<std::string>;
using Label = const std::optional<std::string>&;
using Tasks = const std::optional<std::vector<int>>&;

template <typename T>
py::list plain(const std::vector<T>& items);

py::dict plain(const nltp::Word& word) {
  py::dict fields("text"_a = word.text, "start"_a = word.start, "end"_a = word.end);
  if (word.pos) fields["pos"] = word.pos;
  if (word.deprel || word.head) fields["head"] = word.head;
  if (word.deprel) fields["deprel"] = word.deprel;
  return fields;
}

py::dict plain(const nltp::Span& span) {
  const nltp::Reading& reading = span.reading;
  py::dict fields("label"_a = span.label, "text"_a = span.text, "start"_a = span.start, "end"_a = span.end,
                  "words"_a = std::vector{span.words.start, span.words.end}, "value"_a = reading.value,
                  "low"_a = reading.low, "high"_a = reading.high, "unit"_a = reading.unit, "per"_a = reading.per,
                  "date"_a = reading.date);
  if (reading.approximate) fields["approximate"] = true;
  return fields;
}

py::dict plain(const nltp::Frame& frame) {
  return py::dict("predicate"_a = frame.predicate, "arguments"_a = plain(frame.arguments));
}

py::dict plain(const nltp::Edge& edge) {
  return py::dict("dependent"_a = edge.dependent, "head"_a = edge.head, "label"_a = edge.label);
}

py::dict plain(const nltp::SentenceSpan& span) {
  return py::dict("text"_a = span.text, "start"_a = span.start, "end"_a = span.end);
}

py::dict plain(const nltp::Sentence& sentence) {
  py::dict fields("start"_a = sentence.start, "end"_a = sentence.end, "words"_a = plain(sentence.words));
  if (sentence.entities) fields["entities"] = plain(*sentence.entities);
  if (sentence.frames) fields["frames"] = plain(*sentence.frames);
  if (sentence.edges) fields["edges"] = plain(*sentence.edges);
  return fields;
}

py::dict plain(const nltp::Document& document) {
  const Strings formats{document.to_json(), document.to_conllu(), document.to_html(), document.to_table()};
  return py::dict("text"_a = document.text, "sentences"_a = plain(document.sentences), "formats"_a = formats);
}

template <typename T>
py::list plain(const std::vector<T>& items) {
  py::list list;
  for (const T& item : items) list.append(plain(item));
  return list;
}

nltp::Request request(Tasks flags, bool split) {
  nltp::Request made;
  made.split = split;
  if (flags) {
    made.tasks.emplace();
    for (int flag : *flags) made.tasks->push_back(static_cast<nltp::Task>(flag));
  }
  return made;
}

std::vector<nltp::Dated> dated(const Strings& texts, const Strings& nows) {
  std::vector<nltp::Dated> items;
  for (size_t index = 0; index < texts.size(); ++index) items.push_back({texts[index], nows.at(index)});
  return items;
}

py::dict stages(const nltp::Ltp& ltp, const nltp::Hidden& hidden) {
  return py::dict("seg"_a = hidden.words(), "pos"_a = ltp.pos(hidden), "ner"_a = plain(ltp.ner(hidden)),
                  "dep"_a = plain(ltp.dep(hidden)), "sdp"_a = plain(ltp.sdp(hidden)), "srl"_a = plain(ltp.srl(hidden)));
}

}  // namespace

PYBIND11_MODULE(nltp_cpp, module) {
  using nltp::Ltp;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const nltp::Error& error) {
      py::set_error(PyExc_RuntimeError, py::make_tuple(static_cast<int>(error.kind()), error.what()));
    }
  });

  module.def("sentences", [](const std::string& text, size_t max_length, bool hard_wrapped) {
    return plain(nltp::sentences(text, {max_length, hard_wrapped}));
  });
  py::class_<Ltp>(module, "Ltp")
      .def(py::init([](std::string model, std::string scheme, std::string device, size_t threads, std::string torch) {
        return Ltp({model, scheme, device, threads, torch});
      }))
      .def("describe",
           [](Ltp& ltp) {
             py::list flags;
             for (nltp::Task task : ltp.tasks()) flags.append(static_cast<int>(task));
             return py::make_tuple(ltp.scheme(), ltp.device(), ltp.threads(), flags);
           })
      .def("analyze", [](Ltp& ltp, const std::string& text) { return plain(ltp.analyze(text)); })
      .def("analyze_batch", [](Ltp& ltp, const Strings& texts, Tasks tasks,
                               bool split) { return plain(ltp.analyze(texts, request(tasks, split))); })
      .def("analyze_words", [](Ltp& ltp, const std::vector<Strings>& sentences,
                               Tasks tasks) { return plain(ltp.analyze_words(sentences, request(tasks, true))); })
      .def("analyze_dated", [](Ltp& ltp, const Strings& texts,
                               const Strings& nows) { return plain(ltp.analyze_dated(dated(texts, nows))); })
      .def("stream_dated",
           [](Ltp& ltp, const Strings& texts, const Strings& nows) {
             Strings lines;
             ltp.stream(dated(texts, nows),
                        [&](const nltp::Document& document) { lines.push_back(document.to_json()); });
             return lines;
           })
      .def("stream",
           [](Ltp& ltp, const Strings& texts) {
             Strings lines;
             ltp.stream(texts, [&](const nltp::Document& document) { lines.push_back(document.to_json()); });
             return lines;
           })
      .def("cut", &Ltp::cut)
      .def("stages", [](Ltp& ltp, const Strings& texts, Ltp& finisher) { return stages(finisher, ltp.seg(texts)); })
      .def("stages", [](Ltp& ltp, const std::vector<Strings>& sentences,
                        Ltp& finisher) { return stages(finisher, ltp.seg_words(sentences)); })
      .def("add_words", [](Ltp& ltp, const Strings& words, Label pos, Label entity,
                           int effect) { ltp.add_words(words, pos, entity, static_cast<nltp::Effect>(effect)); })
      .def("init_dict", &Ltp::init_dict)
      .def("remove_word", &Ltp::remove_word);
}
