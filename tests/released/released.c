/* A C99 program written for 0.1.0. Never adapt it. It fills the structs by position, so a new field is a warning, and
 * it checks the sizes that a compiled program relies on. */

#include <nltp.h>
#include <stdio.h>

#define FROZEN(type, words) typedef char type##_keeps_its_size[sizeof(type) == (words) * sizeof(size_t) ? 1 : -1]
FROZEN(nltp_string, 2);
FROZEN(nltp_words, 2);
FROZEN(nltp_range, 2);
FROZEN(nltp_ranges, 2);
FROZEN(nltp_info, 6);
FROZEN(nltp_word, 9);
FROZEN(nltp_span, 8);
FROZEN(nltp_frame, 3);
FROZEN(nltp_edge, 4);
FROZEN(nltp_sentence, 10);
FROZEN(nltp_content, 4);

int main(void) {
  const nltp_options options = {"small", "ltp", "auto", 2, NULL};
  const nltp_request tags = {NLTP_POS, false, NULL, NULL};
  const nltp_split_options splitting = {0, false};
  const nltp_entry entry = {nltp_str("东西快线"), nltp_str("ns"), nltp_str("Ns")};
  nltp_ltp *ltp;
  nltp_document *named, *tagged;
  nltp_content content;
  nltp_string json;
  nltp_ranges ranges;
  if (nltp_open(&options, &ltp) || nltp_add_words(ltp, &entry, 1) ||
      nltp_analyze(ltp, nltp_str("汤姆说东西快线开通了。"), NULL, &named) || nltp_document_read(named, &content) ||
      nltp_analyze(ltp, nltp_str("明天放假。"), &tags, &tagged) || nltp_document_render(tagged, NLTP_JSON, &json) ||
      nltp_sentences(nltp_str("你好。"), &splitting, &ranges)) {
    fprintf(stderr, "%s\n", nltp_last_error());
    return 1;
  }
  for (size_t index = 0; index < content.sentences[0].entity_count; ++index) {
    const nltp_span *span = &content.sentences[0].entities[index];
    printf("%.*s %.*s\n", (int)span->label.size, span->label.data, (int)span->text.size, span->text.data);
  }
  puts(json.data);
  nltp_ranges_free(&ranges);
  nltp_document_free(named);
  nltp_document_free(tagged);
  nltp_close(ltp);
  return 0;
}
