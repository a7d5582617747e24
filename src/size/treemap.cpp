// Boxes whose areas are in proportion to bytes, placed here so that the page needs no script.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "size/size.h"

namespace vole::size {
namespace {

constexpr const char* style = R"(
body { font: 15px system-ui, sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em; color: #1c1c1c }
h1, h2 { font-weight: 600 }
.map { position: relative; aspect-ratio: 2 }
.map div { position: absolute; box-sizing: border-box; overflow: hidden }
.package { border: 1px solid white; container-type: size }
.package b { display: block; height: 18px; padding: 0 4px; font-size: 13px; white-space: nowrap;
  overflow: hidden; text-overflow: ellipsis }
.symbols { inset: 18px 0 0 }
.symbol { box-shadow: inset 0 0 0 .5px #0004; background: #fff6; font-size: 11px; container-type: size }
.symbol span { display: block; padding: 2px 3px; overflow-wrap: anywhere }
.symbol:hover { background: white }
@container (width < 44px) or (height < 15px) { .symbol span, .package b { display: none } }
@container (width < 44px) or (height < 36px) { .symbols { top: 0 } .package b { display: none } }
pre { overflow-x: auto }
)";

struct Box {
  double left = 0, top = 0, width = 1, height = 1;
};

struct Item {
  const std::string* name;
  uint64_t bytes;
  Box box;
};

using Measure = uint64_t (Usage::*)() const;

// Halves the items by weight, and the box along its longer side. `shape` is the whole map's width over its
// height.
void divide(std::span<Item> items, Box box, double shape) {
  if (items.size() == 1) items[0].box = box;
  if (items.size() <= 1) return;
  uint64_t total = std::accumulate(items.begin(), items.end(), uint64_t{0},
                                   [](uint64_t sum, const Item& item) { return sum + item.bytes; });
  uint64_t first = items[0].bytes;
  size_t count = 1;
  while (count + 1 < items.size() && 2 * first + items[count].bytes < total) first += items[count++].bytes;
  double share = static_cast<double>(first) / static_cast<double>(total);
  Box before = box;
  Box after = box;
  if (box.width * shape > box.height) {
    before.width *= share;
    after.left += before.width;
    after.width -= before.width;
  } else {
    before.height *= share;
    after.top += before.height;
    after.height -= before.height;
  }
  divide(items.first(count), before, shape);
  divide(items.subspan(count), after, shape);
}

std::vector<Item> arrange(std::vector<Item> items, double shape) {
  std::erase_if(items, [](const Item& item) { return item.bytes == 0; });
  std::ranges::stable_sort(items, std::greater(), &Item::bytes);
  divide(items, {}, shape);
  return items;
}

std::string escaped(const std::string& text) {
  std::string html;
  llvm::raw_string_ostream out(html);
  llvm::printHTMLEscaped(text, out);
  return html;
}

std::string open_box(const char* kind, const Item& item, const std::string& more_style = {}) {
  const Box& box = item.box;
  return llvm::formatv(
      R"(<div class="{0}" title="{1}: {2:N} bytes" style="left:{3:P3};top:{4:P3};width:{5:P3};height:{6:P3};{7}">)",
      kind, escaped(*item.name), item.bytes, box.left, box.top, box.width, box.height, more_style);
}

std::string draw_package(const Item& item, const Package& package, Measure measure, size_t hue,
                         double shape) {
  std::string html = open_box("package", item, "background:hsl(" + std::to_string(hue) + " 60% 76%)");
  html += llvm::formatv(R"(<b>{0} · {1:N}</b><div class="symbols">)", escaped(*item.name), item.bytes);
  std::vector<Item> symbols;
  for (const auto& [name, usage] : package.symbols) symbols.push_back({&name, (usage.*measure)()});
  for (const Item& symbol : arrange(symbols, shape * item.box.width / item.box.height)) {
    llvm::StringRef label = *symbol.name;
    label.consume_front(*item.name + ".");
    html += open_box("symbol", symbol) + "<span>" + escaped(label.str()) + "</span></div>\n";
  }
  return html + "</div></div>\n";
}

std::string draw_map(const Report& report, const char* title, Measure measure) {
  constexpr double shape = 2;
  constexpr size_t golden_angle = 137;
  std::string html = llvm::formatv("<h2>{0}: {1:N} bytes</h2>\n", title, (report.total.*measure)());
  std::vector<Item> packages;
  for (const auto& [name, package] : report.packages) packages.push_back({&name, (package.usage.*measure)()});
  if ((packages = arrange(packages, shape)).empty()) return html;
  html += "<div class=\"map\">\n";
  for (const Item& item : packages) {
    auto found = report.packages.find(*item.name);
    size_t hue = std::distance(report.packages.begin(), found) * golden_angle % 360;
    html += draw_package(item, found->second, measure, hue, shape);
  }
  return html + "</div>\n";
}

}  // namespace

std::string format_treemap(const Report& report, const std::string& title) {
  return "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Size of " + escaped(title) +
         "</title>\n<style>" + style + "</style>\n<h1>Size of " + escaped(title) +
         "</h1>\n<p>Point at a box for its name and size.</p>\n" + draw_map(report, "Flash", &Usage::flash) +
         draw_map(report, "RAM, without stacks and heap", &Usage::ram) + "<h2>Figures</h2>\n<pre>" +
         escaped(format_table(report)) + "</pre>\n</html>\n";
}

}  // namespace vole::size
