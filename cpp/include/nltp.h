/* nltp for C: Chinese words, tags, entities, syntax, semantic graphs and semantic roles.
 *
 * Text is UTF-8, and offsets count its bytes. Everything counts from 0, and ranges exclude their end.
 * Arguments are only borrowed for the call. Each result's comment says who frees it; freeing null does nothing.
 * After a failure the results are null or zero, and nltp_last_error() says why.
 * The structs never change, since they have no size field: new settings and results come as new functions.
 * Any handle may be used by many threads at once, but must not be freed while one is using it.
 */
#ifndef NLTP_H
#define NLTP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Status */

typedef enum nltp_status {
  NLTP_OK = 0,
  NLTP_INVALID_INPUT, /* An argument, text or dictionary cannot be used. */
  NLTP_NOT_FOUND,     /* A model or file does not exist. */
  NLTP_IO,            /* A file exists but cannot be read. */
  NLTP_INVALID_MODEL, /* A model is damaged or too new. */
  NLTP_RUNTIME,       /* libtorch or a device is missing or failed. */
  NLTP_INTERRUPTED    /* The request's `interrupted` returned true. */
} nltp_status;

/* The message of this thread's last failure. The library owns it, and replaces it at the thread's next failure. */
const char *nltp_last_error(void);

/* The library's version, such as "0.1.0". It is never freed. */
const char *nltp_version(void);

/* Strings */

/* Borrowed text. It may hold NUL, and need not end with one. Null `data` means absent. */
typedef struct nltp_string {
  const char *data;
  size_t size;
} nltp_string;

/* Borrows a NUL-terminated string, or null. */
static inline nltp_string nltp_str(const char *text) {
  nltp_string string = {text, text ? strlen(text) : 0};
  return string;
}

/* One sentence's given words. */
typedef struct nltp_words {
  const nltp_string *words;
  size_t count;
} nltp_words;

typedef struct nltp_range {
  size_t start, end;
} nltp_range;

/* Models */

typedef struct nltp_ltp nltp_ltp;

/* Tasks, as flags to combine with `|`. */
enum { NLTP_SEG = 1, NLTP_POS = 2, NLTP_NER = 4, NLTP_DEP = 8, NLTP_SDP = 16, NLTP_SRL = 32 };

/* Null or zero is each field's default. */
typedef struct nltp_options {
  const char *model;    /* "small", which is built in, or a model folder. On a GPU it is a program: trust it. */
  const char *scheme;   /* "ltp", "detailed", "pku" or "ud". */
  const char *device;   /* "auto", "cpu", "cuda" or "cuda:N". */
  size_t threads;       /* By default one for each CPU that the process may use. */
  const char *libtorch; /* The folder that holds libtorch's `lib`. Counts until a libtorch has been opened. */
} nltp_options;

/* Opens a model; `options` may be null. The caller frees `*ltp` with nltp_close. */
nltp_status nltp_open(const nltp_options *options, nltp_ltp **ltp);

/* Documents and hidden states may outlive their model. */
void nltp_close(nltp_ltp *ltp);

typedef struct nltp_info {
  const char *name, *scheme, *device;
  uint32_t tasks; /* The scheme's. */
  size_t threads;
  size_t stream_batch_bytes; /* How much text to gather for one nltp_analyze_batch, to keep every thread busy. */
} nltp_info;

/* The model owns the strings in `*info`. */
nltp_status nltp_describe(const nltp_ltp *ltp, nltp_info *info);

/* Analysis */

typedef struct nltp_document nltp_document;

/* Null or zero is each field's default, and a null request is all defaults. */
typedef struct nltp_request {
  uint32_t tasks;    /* By default every task of the scheme. Words always come: NLTP_SEG asks for them alone. */
  bool one_sentence; /* Do not split the text into sentences. */
  bool (*interrupted)(void *context); /* Asked on the calling thread, about twenty times a second, whether to stop. */
  void *context;
} nltp_request;

/* Analyses a text of any length. The caller frees `*document` with nltp_document_free. */
nltp_status nltp_analyze(const nltp_ltp *ltp, nltp_string text, const nltp_request *request, nltp_document **document);

/* The same for `count` texts, and much faster than a loop. Fills the caller's array of `count` documents. */
nltp_status nltp_analyze_batch(const nltp_ltp *ltp, const nltp_string *texts, size_t count, const nltp_request *request,
                               nltp_document **documents);

/* The same with the time at which each text was written, which places a relative date in the scheme "detailed".
 * Each of the `count` in `nows` is like "2025-03-01" or "2025-03-01T09:30", or is empty if the time is unknown. */
nltp_status nltp_analyze_dated(const nltp_ltp *ltp, const nltp_string *texts, const nltp_string *nows, size_t count,
                               const nltp_request *request, nltp_document **documents);

/* The same for sentences of given words, which stay as they are. */
nltp_status nltp_analyze_words(const nltp_ltp *ltp, const nltp_words *sentences, size_t count,
                               const nltp_request *request, nltp_document **documents);

void nltp_document_free(nltp_document *document);

/* Stages: nltp_seg runs the encoder once, and nltp_finish runs any other tasks on its output. */

typedef struct nltp_hidden nltp_hidden;

/* Each text is one sentence. The caller frees `*hidden` with nltp_hidden_free. */
nltp_status nltp_seg(const nltp_ltp *ltp, const nltp_string *sentences, size_t count, nltp_hidden **hidden);

/* The same for given words. */
nltp_status nltp_seg_words(const nltp_ltp *ltp, const nltp_words *sentences, size_t count, nltp_hidden **hidden);

/* `ltp` and `count` are those that made `hidden`. Fills the caller's array as nltp_analyze_batch does. */
nltp_status nltp_finish(const nltp_ltp *ltp, const nltp_hidden *hidden, size_t count, const nltp_request *request,
                        nltp_document **documents);

void nltp_hidden_free(nltp_hidden *hidden);

/* Documents */

/* The `head` of a root, and of a word that was not parsed. */
#define NLTP_NO_HEAD SIZE_MAX

typedef struct nltp_word {
  nltp_string text;
  size_t start, end;
  nltp_string pos;    /* Absent without NLTP_POS. */
  size_t head;        /* An index in the sentence. */
  nltp_string deprel; /* Absent without NLTP_DEP. */
} nltp_word;

/* An entity or an argument. */
typedef struct nltp_span {
  nltp_string label, text;
  size_t start, end;
  nltp_range words; /* The fewest words of the sentence that cover it. */
} nltp_span;

typedef struct nltp_frame {
  size_t predicate; /* An index in the sentence. */
  const nltp_span *arguments;
  size_t argument_count;
} nltp_frame;

typedef struct nltp_edge {
  size_t dependent, head; /* Indices in the sentence. */
  nltp_string label;
} nltp_edge;

typedef struct nltp_sentence {
  size_t start, end;
  const nltp_word *words;
  size_t word_count;
  const nltp_span *entities; /* Null without NLTP_NER. */
  size_t entity_count;
  const nltp_frame *frames; /* Null without NLTP_SRL. */
  size_t frame_count;
  const nltp_edge *edges; /* The semantic graph. Null without NLTP_SDP. */
  size_t edge_count;
} nltp_sentence;

typedef struct nltp_content {
  nltp_string text;
  const nltp_sentence *sentences; /* None for blank text. */
  size_t sentence_count;
} nltp_content;

/* The document owns all that `*content` points to. Those strings do not end with NUL: print them with "%.*s". */
nltp_status nltp_document_read(const nltp_document *document, nltp_content *content);

/* A number, or a time or duration in ISO 8601. It is absent if it is neither. */
typedef struct nltp_value {
  bool is_number;
  double number;
  nltp_string iso;
} nltp_value;

/* What a time or an amount means, in the scheme "detailed". Any part may be absent, and for a name all are. */
typedef struct nltp_reading {
  nltp_value value, low, high;
  nltp_string unit, per, date;
  bool approximate;
} nltp_reading;

/* Reads that of an entity, by the indices of nltp_document_read. The document owns the strings. */
nltp_status nltp_entity_reading(const nltp_document *document, size_t sentence, size_t entity, nltp_reading *reading);

/* JSON is one line, and its offsets count code points, as in every language. */
typedef enum nltp_format { NLTP_JSON, NLTP_CONLLU, NLTP_HTML, NLTP_TABLE } nltp_format;

/* The document owns `*text`, which is followed by a NUL. */
nltp_status nltp_document_render(const nltp_document *document, nltp_format format, nltp_string *text);

/* Slicing text */

typedef struct nltp_ranges {
  nltp_range *items;
  size_t count;
} nltp_ranges;

typedef struct nltp_split_options {
  size_t max_length; /* Cut sentences of more characters at their best internal boundaries. 0 is no limit. */
  bool hard_wrapped; /* A single line break ends nothing. */
} nltp_split_options;

/* Finds the sentences; needs no model, and `options` may be null. The caller frees with nltp_ranges_free. */
nltp_status nltp_sentences(nltp_string text, const nltp_split_options *options, nltp_ranges *ranges);

/* Finds just the words. The caller frees with nltp_ranges_free. */
nltp_status nltp_cut(const nltp_ltp *ltp, nltp_string text, nltp_ranges *ranges);

/* Frees the items, and leaves `*ranges` empty. */
void nltp_ranges_free(nltp_ranges *ranges);

/* The dictionary, which may be changed while other threads analyse */

typedef struct nltp_entry {
  nltp_string word;   /* The text that it is about. */
  nltp_string pos;    /* Its tag, or absent for the model's. */
  nltp_string entity; /* Its entity label, or absent. */
} nltp_entry;

/* What an entry does where its text appears. */
typedef enum nltp_effect {
  NLTP_PREFER, /* It is one word, unless that would cut a word that the model is sure of. Longer names stay whole. */
  NLTP_FORCE,  /* It is one word, whatever the model says. */
  NLTP_SPLIT,  /* It is written with spaces, matches the text without them, and is cut there. */
  NLTP_FORBID  /* It is never one word. */
} nltp_effect;

/* Adds all of the entries or, if one is invalid, none. */
nltp_status nltp_add_entries(nltp_ltp *ltp, const nltp_entry *entries, size_t count, nltp_effect effect);

/* nltp_add_entries with NLTP_PREFER. */
nltp_status nltp_add_words(nltp_ltp *ltp, const nltp_entry *entries, size_t count);

/* Adds the entries of a file, `word [frequency] [tag] [entity] [effect]` a line, or none if a line is invalid. */
nltp_status nltp_init_dict(nltp_ltp *ltp, const char *path);

/* Removes the entry for a text, whatever its effect. `removed`, which may be null, tells whether there was one. */
nltp_status nltp_remove_word(nltp_ltp *ltp, nltp_string word, bool *removed);

#ifdef __cplusplus
}
#endif

#endif
