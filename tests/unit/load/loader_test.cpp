#include "load/loader.h"

#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>

#include "load/constraints.h"
#include "load/goroot.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::load {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

class Loader : public testing::Test {
 protected:
  void SetUp() override {
    llvm::SmallString<128> folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("vole-load", folder));
    root = folder.str();
    config = {find_upstream_goroot(), root + "/overlay", {"pico"}};
    write(
        {{"overlay/runtime/a.go", "package runtime"}, {"app/go.mod", "module example.com/app\ngo 1.22.1\n"}});
  }
  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

  void write(const Files& files) const {
    for (const auto& [name, text] : files) {
      make_folder(parent_folder(root + "/" + name));
      write_file(root + "/" + name, text);
    }
  }

  // Returns the packages' paths.
  std::string load(const Files& files) {
    write(files);
    program = load_program(config, {root + "/app"}, sources, diagnostics);
    std::string paths;
    for (const auto& package : program.packages) paths += (paths.empty() ? "" : " ") + package->path;
    return paths;
  }

  std::string errors() const {
    std::string text;
    for (const Diagnostic& each : diagnostics.sorted()) text += each.message + "\n";
    return text;
  }

  static std::string file_names(const Package& package) {
    std::string names;
    for (const auto& file : package.files) names += file_name(file->source->path) + " ";
    return names;
  }

  std::string root;
  Config config;
  Sources sources;
  Diagnostics diagnostics{sources};
  Program program;
};

TEST(BuildTags, JudgeFileNames) {
  const BuildTags tags({});
  for (const char* name :
       {"a.go", "windows.go", "a_linux.go", "a_linux_arm_test.go", "a_pico.go", "linux_arm.go"}) {
    EXPECT_TRUE(tags.allows_name(name)) << name;
  }
  for (const char* name : {"_a.go", ".a.go", "a_windows.go", "a_amd64_test.go", "a_plan9_arm.go"}) {
    EXPECT_FALSE(tags.allows_name(name)) << name;
  }
}

TEST(BuildTags, JudgeConstraints) {
  const BuildTags tags({"pico"});
  EXPECT_TRUE(tags.judge("//go:build pico && !(avr || go1.27)\npackage p").included);
  EXPECT_FALSE(tags.judge("\xEF\xBB\xBF/* a\r\nb */\r\n\r\n//go:build !tinygo\r\n\r\npackage p").included);
  EXPECT_TRUE(tags.judge("package p\n//go:build ignore\n").included);
  EXPECT_FALSE(tags.judge("// +build avr pico,!arm\n\npackage p").included);
  EXPECT_TRUE(tags.judge("// +build avr\npackage p").included);
  EXPECT_EQ(tags.judge("//go:build (go1.22 || go1.23) && pico").language_version, 22);
  EXPECT_EQ(tags.judge("//go:build go1.22 || pico").language_version, 0);
  EXPECT_EQ(tags.judge("//go:build a b").fault, "malformed //go:build line");
}

TEST_F(Loader, OrdersPackagesByPathAndImports) {
  EXPECT_EQ(load({{"app/main.go",
                   R"(package main; import (_ "example.com/app/a"; _ "example.com/app/b"; _ "unsafe"))"},
                  {"app/new.go", "//go:build pico && go1.24\npackage main"},
                  {"app/other.go", "//go:build !pico\npackage other"},
                  {"app/main_test.go", "package main"},
                  {"app/glue.c", ""},
                  {"app/a/a.go", R"(package a; import _ "unicode/utf8")"},
                  {"app/b/b.go", "package b"}}),
            "runtime example.com/app/b unicode/utf8 example.com/app/a main");
  EXPECT_EQ(errors(), "");
  const Package& main = *program.packages.back();
  EXPECT_EQ(file_names(main), "main.go new.go ");
  EXPECT_EQ(main.files[0]->language_version, 22);
  EXPECT_EQ(main.files[1]->language_version, 24);
  EXPECT_EQ(main.foreign_sources, std::vector{root + "/app/glue.c"});
}

TEST_F(Loader, LaysSingleDeclarationsOverGosOwn) {
  config.upstream_goroot = root + "/go";
  EXPECT_EQ(load({{"app/main.go", R"(package main; import _ "p")"},
                  {"go/src/p/a.go", R"(package p; import "absent"; func F() { absent.F() }; func G())"},
                  {"go/src/p/b.go", "package p"},
                  {"overlay/p/upstream.txt", "* # all\r\n!b.go\r\n"},
                  {"overlay/p/ours.go", "package p; func F() {}"}}),
            "runtime p main");
  EXPECT_EQ(errors(), "");
  EXPECT_EQ(file_names(*program.packages[1]), "ours.go a.go ");
  ASSERT_EQ(program.packages[1]->files[1]->declarations.size(), 1U);
}

TEST_F(Loader, FollowsReplacementsAndWorkspaces) {
  EXPECT_EQ(load({{"go.work", "go 1.22\nuse ./app\nuse ./sibling\n"},
                  {"app/go.mod",
                   "module example.com/app\ngo 1.22\nrequire example.com/led v1.0.0\n"
                   "replace example.com/led => ../led\n"},
                  {"app/main.go", R"(package main; import (_ "example.com/led"; _ "example.com/sibling"))"},
                  {"led/go.mod", "module example.com/led\ngo 1.18\n"},
                  {"led/led.go", "//go:build pico\npackage led"},
                  {"sibling/go.mod", "module example.com/sibling\ngo 1.20\n"},
                  {"sibling/a.go", "package sibling"}}),
            "runtime example.com/led example.com/sibling main");
  EXPECT_EQ(errors(), "");
  EXPECT_EQ(program.packages.at(1)->files[0]->language_version, 18);
}

TEST_F(Loader, UsesTheVendorFolder) {
  EXPECT_EQ(
      load({{"app/go.mod", "module example.com/app\ngo 1.22\nrequire example.com/led v1.0.0\n"},
            {"app/main.go", R"(package main; import _ "example.com/led")"},
            {"app/vendor/modules.txt", "# example.com/led v1.0.0\n## explicit; go 1.19\nexample.com/led\n"},
            {"app/vendor/example.com/led/led.go", "package led"}}),
      "runtime example.com/led main");
  EXPECT_EQ(program.packages.at(1)->files[0]->language_version, 19);
}

TEST_F(Loader, ReportsImportsThatAreNotAllowed) {
  load({{"app/a/a.go", R"(package a; import _ "example.com/app/b")"},
        {"app/b/b.go", R"(package b; import _ "example.com/app/a")"},
        {"app/b/internal/c/c.go", "package c"},
        {"app/tool/main.go", "package main"},
        {"app/main.go", R"(package main; import (_ "example.com/app/a"; _ "example.com/app/b/internal/c"
                           _ "internal/goarch"; _ "example.com/app/tool"; _ "./a"))"},
        {"app/stray.go", "package stray"}});
  EXPECT_EQ(errors(),
            R"(import cycle not allowed: example.com/app/a imports example.com/app/b imports example.com/app/a
use of internal package example.com/app/b/internal/c not allowed
use of internal package internal/goarch not allowed
example.com/app/tool is a program, not an importable package
an import path cannot be relative; start it with the module's path
found package stray, but other files in this folder are in package main
)");
}

TEST_F(Loader, RefusesAModuleForANewerGo) {
  EXPECT_THROW(load({{"app/go.mod", "module m\ngo 1.27\n"}, {"app/main.go", "package main"}}), Error);
}

TEST_F(Loader, ReadsEmbeddedFiles) {
  load({{"overlay/embed/a.go", "package embed"},
        {"app/main.go",
         "package main\nimport \"embed\"\n//go:embed web \"a b.txt\"\n//go:embed *.txt\n"
         "var files embed.FS\n//go:embed absent\nvar text string\n"},
        {"app/a b.txt", "1"},
        {"app/web/css/x", "2"},
        {"app/web/.hidden", "3"}});
  EXPECT_EQ(errors(), "pattern absent: no matching files found\n");
  std::string found;
  for (const EmbeddedFile& file : program.packages.back()->embeds.begin()->second) {
    found += file.name + "=" + file.content + ";";
  }
  EXPECT_EQ(found, "a b.txt=1;web/css/x=2;");
}

TEST_F(Loader, ExpandsPatterns) {
  write({{"app/a.go", ""},
         {"app/b/c/c.go", ""},
         {"app/testdata/d.go", ""},
         {"app/e/go.mod", ""},
         {"app/e/e.go", ""}});
  EXPECT_EQ(expand_pattern(config, root + "/app/..."), (std::vector{root + "/app", root + "/app/b/c"}));
  EXPECT_EQ(expand_pattern(config, "container/..."),
            (std::vector<std::string>{"container/heap", "container/list", "container/ring"}));
}

}  // namespace
}  // namespace vole::load
