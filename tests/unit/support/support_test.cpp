#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole {
namespace {

TEST(Text, ByteSizes) {
  EXPECT_EQ(parse_byte_size("8kb"), 8192U);
  EXPECT_EQ(parse_byte_size("2 MiB"), 2U << 20);
  EXPECT_EQ(parse_byte_size("0xe48bff56"), 0xE48BFF56U);
  for (const char* bad : {"", "kb", "-1", "1.5kb", "4096mb", "8 bits"})
    EXPECT_FALSE(parse_byte_size(bad)) << bad;
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(suggestion("flsah", {"flags", "flash", "info"}), "; did you mean \"flash\"?");
  EXPECT_EQ(suggestion("arduino", {"pico", "bl602"}), "");
}

TEST(Process, PassesArgumentsAsTheyAre) {
  ProcessResult result = run_process({"printf", "[%s]", "a b", "$HOME;*"});
  EXPECT_EQ(result.output, "[a b][$HOME;*]");
  EXPECT_EQ(run_process({"false"}).status, 1);
  EXPECT_THROW(run_process({"no-such-program"}), Error);
  EXPECT_TRUE(run_process({"sleep", "1000"}, {.time_limit = std::chrono::milliseconds(1)}).timed_out);
}

TEST(Files, AFullDiskLeavesTheOldContent) {
  std::string folder = testing::TempDir() + "vole-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  std::string path = folder + "/out";
  write_file(path, "old");

  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  rlimit small = {100, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_file(path, std::string(1000, 'x')), Error);
  setrlimit(RLIMIT_FSIZE, &before);

  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(files_in(folder), std::vector<std::string>{path});
  EXPECT_THROW(write_file("/dev/full", "x"), Error);
  std::remove(path.c_str());
  std::remove(folder.c_str());
}

}  // namespace
}  // namespace vole
