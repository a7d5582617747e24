#include "flash/flash.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "flash/monitor.h"
#include "flash/waiting.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::flash {
namespace {

// A pseudo-terminal, of which the test holds the board's end.
class Board : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(unlockpt(end), 0);
    port = ptsname(end);
  }
  void TearDown() override { unplug(); }

  void unplug() { close(std::exchange(end, -1)); }

  bool wait_for_speed(speed_t speed) const {
    return wait_for_board([&] {
      termios settings{};
      return tcgetattr(end, &settings) == 0 && cfgetospeed(&settings) == speed;
    });
  }

  int end = posix_openpt(O_RDWR | O_NOCTTY);
  std::string port;
};

TEST_F(Board, ShowsItsDriveAfterTheTouchAt1200Baud) {
  std::string volume = testing::TempDir() + "vole-drive-" + std::to_string(getpid());
  std::thread bootloader([&] {
    if (wait_for_speed(B1200)) make_folder(volume);
  });
  std::string firmware(100'000, 'x');
  EXPECT_NO_THROW(flash_firmware(target::load_target("pico"), {.port = port, .volume = volume},
                                 [&](const std::string& name) { return firmware + name; }));
  bootloader.join();
  EXPECT_TRUE(read_file(volume + "/firmware.uf2") == firmware + "firmware.uf2");
  std::remove((volume + "/firmware.uf2").c_str());
  std::remove(volume.c_str());
}

TEST_F(Board, TalksToTheMonitor) {
  int keys[2];
  ASSERT_EQ(pipe(keys), 0);
  int own_input = dup(STDIN_FILENO);
  dup2(keys[0], STDIN_FILENO);
  std::atomic<bool> all_shown = false;
  char received = 0;
  std::thread firmware([&] {
    wait_for_speed(B9600);
    std::string text = "one\r\ntwo\n";
    if (write(keys[1], "k", 1) == 1 && read(end, &received, 1) == 1 &&
        write(end, text.data(), text.size()) > 0) {
      wait_for_board([&] { return all_shown.load(); });
    }
    unplug();
  });
  std::string shown;
  monitor(port, 9600, [&](std::string_view bytes) {
    shown += bytes;
    all_shown = shown.ends_with("two\n");
  });
  firmware.join();
  dup2(own_input, STDIN_FILENO);
  EXPECT_EQ(shown, "one\r\ntwo\n");
  EXPECT_EQ(received, 'k');
}

}  // namespace
}  // namespace vole::flash
