// The parts of nltp.h that nltp.hpp does not reach: null, impossible sizes, and who owns what.

#include <gtest/gtest.h>
#include <nltp.h>

#include <string>
#include <thread>

namespace {

class C : public testing::Test {
 protected:
  static void SetUpTestSuite() { ASSERT_EQ(nltp_open(nullptr, &ltp), NLTP_OK) << nltp_last_error(); }
  static void TearDownTestSuite() { nltp_close(ltp); }

  static inline nltp_ltp* ltp = nullptr;
  nltp_document* document = nullptr;
  const nltp_string text = nltp_str("他叫汤姆。");
};

std::string refusal(nltp_status status) { return status == NLTP_INVALID_INPUT ? nltp_last_error() : "another status"; }

TEST_F(C, NullArgumentsAreNamed) {
  nltp_content content;
  nltp_ranges ranges;
  EXPECT_EQ(refusal(nltp_open(nullptr, nullptr)), "ltp is null");
  EXPECT_EQ(refusal(nltp_describe(ltp, nullptr)), "info is null");
  EXPECT_EQ(refusal(nltp_analyze(nullptr, text, nullptr, &document)), "ltp is null");
  EXPECT_EQ(refusal(nltp_analyze(ltp, text, nullptr, nullptr)), "document is null");
  EXPECT_EQ(refusal(nltp_analyze(ltp, {nullptr, 3}, nullptr, &document)), "the text is null");
  EXPECT_EQ(refusal(nltp_analyze_batch(ltp, nullptr, 1, nullptr, &document)), "texts is null");
  EXPECT_EQ(refusal(nltp_analyze_batch(ltp, &text, 1, nullptr, nullptr)), "documents is null");
  EXPECT_EQ(refusal(nltp_finish(ltp, nullptr, 1, nullptr, &document)), "hidden is null");
  EXPECT_EQ(refusal(nltp_document_read(nullptr, &content)), "document is null");
  EXPECT_EQ(refusal(nltp_cut(nullptr, text, &ranges)), "ltp is null");
  EXPECT_EQ(refusal(nltp_add_words(ltp, nullptr, 1)), "entries is null");
  EXPECT_EQ(refusal(nltp_init_dict(ltp, nullptr)), "path is null");
  nltp_close(nullptr);
  nltp_document_free(nullptr);
  nltp_hidden_free(nullptr);
  nltp_ranges_free(nullptr);
}

TEST_F(C, ImpossibleValuesAreRefused) {
  const nltp_request request{64, false, nullptr, nullptr};
  EXPECT_EQ(nltp_analyze(ltp, text, &request, &document), NLTP_INVALID_INPUT);
  EXPECT_EQ(nltp_analyze(ltp, {text.data, SIZE_MAX}, nullptr, &document), NLTP_INVALID_INPUT);

  nltp_hidden* hidden;
  nltp_document* two[2];
  ASSERT_EQ(nltp_seg(ltp, &text, 1, &hidden), NLTP_OK);
  EXPECT_EQ(refusal(nltp_finish(ltp, hidden, 2, nullptr, two)), "count is 2, but hidden has 1 sentences");
  nltp_hidden_free(hidden);
}

TEST_F(C, AFailedBatchLeavesNothingToFree) {
  const nltp_string texts[] = {text, nltp_str("好\xff")};
  nltp_document* documents[2];
  memset(documents, 1, sizeof documents);
  EXPECT_EQ(refusal(nltp_analyze_batch(ltp, texts, 2, nullptr, documents)), "text 1 is not UTF-8 at byte 3");
  EXPECT_EQ(documents[0], nullptr);
  EXPECT_EQ(documents[1], nullptr);
}

TEST_F(C, ADocumentOwnsItsRenderings) {
  nltp_string first, again;
  ASSERT_EQ(nltp_analyze(ltp, nltp_str(nullptr), nullptr, &document), NLTP_OK);
  ASSERT_EQ(nltp_document_render(document, NLTP_JSON, &first), NLTP_OK);
  ASSERT_EQ(nltp_document_render(document, NLTP_JSON, &again), NLTP_OK);
  EXPECT_STREQ(first.data, R"({"text":"","sentences":[]})");
  EXPECT_EQ(first.size, strlen(first.data));
  EXPECT_EQ(first.data, again.data);
  nltp_document_free(document);
}

TEST_F(C, FreedRangesAreEmpty) {
  nltp_ranges ranges;
  ASSERT_EQ(nltp_sentences(nltp_str("你好。再见。"), nullptr, &ranges), NLTP_OK);
  EXPECT_EQ(ranges.count, 2u);
  nltp_ranges_free(&ranges);
  EXPECT_EQ(ranges.items, nullptr);
  nltp_ranges_free(&ranges);
}

TEST_F(C, EachThreadHasItsOwnError) {
  nltp_init_dict(ltp, nullptr);
  std::thread([] { EXPECT_EQ(refusal(nltp_open(nullptr, nullptr)), "ltp is null"); }).join();
  EXPECT_STREQ(nltp_last_error(), "path is null");
}

}  // namespace
