#pragma once

#include <string>

namespace vole::conformance {

// A `rundir` test keeps the files of several packages in one folder, and they import each other as "./a".
// Only Go's own runner can build that, so this copies them to a temporary module with a folder for each.
class TestModule {
 public:
  // `path` is the test's own file, which stands beside that folder. Throws Error.
  explicit TestModule(const std::string& path);
  TestModule(const TestModule&) = delete;
  TestModule& operator=(const TestModule&) = delete;
  ~TestModule();

  // It holds package main.
  const std::string& folder() const { return folder_; }

 private:
  std::string folder_;
};

}  // namespace vole::conformance
