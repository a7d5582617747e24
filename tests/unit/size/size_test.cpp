#include "size/size.h"

#include <gtest/gtest.h>

namespace vole::size {
namespace {

TEST(Size, GivesEachSymbolItsPackage) {
  const std::map<std::string, std::string> packages = {
      {"fmt.(*pp).doPrintf", "fmt"},
      {"unicode.Letter$object.616", "unicode"},
      {"slices.Sort[encoding/json.field]", "slices"},
      {"tinygo.org/x/drivers/bme280.New", "tinygo.org/x/drivers/bme280"},
      {"go.uber.org/zap.New$closure", "go.uber.org/zap"},
      {"go.encoding/json.typeEncoder$data.7", "encoding/json"},
      {"go.bytes.103", "(Go strings)"},
      {"type:*json.MarshalerError", "(Go types)"},
      {"type:int", "(Go types)"},
      {"Error$entry$*base64.CorruptInputError", "(Go wrappers)"},
      {"_ZN4vole4heap5spaceE", "(kernel and drivers)"},
      {"counter.3", "(C and C++)"},
      {"__aeabi_dadd", "(C and C++)"}};
  for (const auto& [symbol, package] : packages) EXPECT_EQ(package_of(symbol), package) << symbol;
}

}  // namespace
}  // namespace vole::size
