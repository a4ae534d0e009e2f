/* Optimizes a module through the C interface: embed IN.spv OUT.spv */
#include <sprv/sprv.h>
#include <stdio.h>
#include <stdlib.h>

/* Null on failure. */
static uint32_t* read_words(const char* path, size_t* count) {
  FILE* file = fopen(path, "rb");
  if (!file) return NULL;
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  uint32_t* words = size >= 0 ? (uint32_t*)malloc((size_t)size + 1) : NULL;
  rewind(file);
  if (words) *count = fread(words, sizeof *words, (size_t)size / sizeof *words, file);
  fclose(file);
  return words;
}

static int write_words(const char* path, const uint32_t* words, size_t count) {
  FILE* file = fopen(path, "wb");
  if (!file) return 0;
  const size_t written = fwrite(words, sizeof *words, count, file);
  return fclose(file) == 0 && written == count;
}

int main(int argc, char** argv) {
  if (argc != 3) {
    fputs("usage: embed IN.spv OUT.spv\n", stderr);
    return 1;
  }
  size_t count = 0;
  uint32_t* words = read_words(argv[1], &count);
  if (!words) {
    perror(argv[1]);
    return 1;
  }

  const char* flags[] = {"-O"};
  const sprv_result* result = sprv_optimize(words, count, flags, 1);
  free(words);
  for (size_t i = 0; i < result->diagnostic_count; ++i) {
    fprintf(stderr, "%s: %s\n", argv[1], result->diagnostics[i].text);
  }
  int succeeded = result->status != SPRV_FAILED;
  if (succeeded && !write_words(argv[2], result->words, result->word_count)) {
    perror(argv[2]);
    succeeded = 0;
  }
  sprv_free_result(result);
  return succeeded ? 0 : 1;
}
