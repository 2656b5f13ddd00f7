/* Reads lines on standard input, and prints one JSON document a line. */

#include <nltp.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads a line of any length into a growing buffer, and returns false at the end of the input. */
static bool read_line(char **buffer, size_t *capacity, nltp_string *line) {
  size_t size = 0;
  int byte;
  while ((byte = getchar()) != EOF && byte != '\n') {
    if (size == *capacity && !(*buffer = realloc(*buffer, *capacity = 2 * size + 256))) {
      perror("analyze");
      exit(EXIT_FAILURE);
    }
    (*buffer)[size++] = (char)byte;
  }
  *line = (nltp_string){*buffer, size > 0 && (*buffer)[size - 1] == '\r' ? size - 1 : size};
  return byte != EOF || size > 0;
}

int main(void) {
  char *buffer = nullptr;
  size_t capacity = 0;
  nltp_string line, json;
  nltp_ltp *ltp;
  nltp_status status = nltp_open(nullptr, &ltp);
  while (status == NLTP_OK && read_line(&buffer, &capacity, &line)) {
    nltp_document *document;
    status = nltp_analyze(ltp, line, nullptr, &document);
    if (status == NLTP_OK) status = nltp_document_render(document, NLTP_JSON, &json);
    if (status == NLTP_OK) puts(json.data);
    fflush(stdout);
    nltp_document_free(document);
  }
  if (status != NLTP_OK) fprintf(stderr, "%s\n", nltp_last_error());
  nltp_close(ltp);
  free(buffer);
  return status == NLTP_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
