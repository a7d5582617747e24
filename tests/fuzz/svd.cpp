// The readers of SVD files and of register tables, and the generators behind them.
#include "fuzzer.h"
#include "svd/generate.h"
#include "svd/table.h"

void vole::fuzz::take(std::string_view input) {
  for (const auto reader : {svd::parse_svd, svd::parse_table}) {
    svd::Table table;
    if (!accepts([&] { table = reader(input, "input"); })) continue;
    const std::string text = svd::format_table(table);
    require(svd::format_table(svd::parse_table(text, "copy")) == text, "a written table reads back the same");
    accepts([&] { svd::generate_go(table, "chip"); });
    accepts([&] { svd::generate_cxx(table, "chip"); });
  }
}
