#include "rom/manifest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SHA256.h>

#include <nlohmann/json.hpp>
#include <set>

#include "rom/index.h"
#include "support/error.h"
#include "support/files.h"
#include "support/paths.h"

namespace vole::rom {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr const char* format_name = "vole-rom-manifest";
constexpr size_t largest_manifest = 64 << 20;
constexpr int deepest_nesting = 16;

std::string hex(uint32_t value) { return llvm::formatv("{0:x8}", value); }

Json range_json(Range range) { return {{"start", hex(range.start)}, {"size", hex(range.size)}}; }

// Functions share one list of layouts. Two structs of one name are told apart by "#2" and so on.
std::string add_layout(Json& layouts, const std::string& name, const std::string& layout) {
  std::string key = name;
  for (int count = 2; layouts.contains(key) && layouts[key] != layout; ++count)
    key = name + "#" + std::to_string(count);
  layouts[key] = layout;
  return key;
}

Json slot_json(const Slot& slot, Json& layouts) {
  if (slot.is_reserved()) return {{"reserved", true}};
  Json json = {{"library", slot.library},
               {"function", slot.function},
               {"address", hex(slot.address)},
               {"fingerprint", hex(slot.fingerprint)},
               {"signature", slot.signature.text}};
  for (const auto& [name, layout] : slot.signature.layouts)
    json["layouts"].push_back(add_layout(layouts, name, layout));
  if (slot.patch) json["patch"] = {{"routed", slot.routed}, {"callers", slot.callers}};
  return json;
}

uint32_t read_number(const Json& object, const char* key) {
  uint32_t value = 0;
  if (llvm::StringRef(object.at(key).get<std::string>()).getAsInteger(0, value))
    throw Error(std::string("\"") + key + "\" is not a number of 32 bits");
  return value;
}

Range read_range(const Json& json) {
  const Range range{read_number(json, "start"), read_number(json, "size")};
  if (range.end() > UINT32_MAX) throw Error("the range " + range.text() + " passes the end of memory");
  return range;
}

Slot read_slot(const Json& json, const Json& layouts) {
  if (json.value("reserved", false)) return {};
  Slot slot{json.at("library"),
            json.at("function"),
            read_number(json, "address"),
            read_number(json, "fingerprint"),
            {json.at("signature")}};
  for (const std::string& key : json.value("layouts", std::vector<std::string>()))
    slot.signature.layouts[llvm::StringRef(key).rsplit('#').first.str()] = layouts.at(key);
  if (json.contains("patch")) {
    slot.patch = true;
    slot.routed = json["patch"].at("routed");
    slot.callers = json["patch"].at("callers");
  }
  if (!is_function_name(slot.function)) throw Error("a slot has no valid function name");
  if (slot.fingerprint != fingerprint(slot)) throw Error(slot.function + " does not match its fingerprint");
  return slot;
}

Manifest read_version_1(const Json& json) {
  Manifest manifest{json.at("abi"),
                    json.at("bti"),
                    read_range(json.at("code")),
                    read_range(json.at("data")),
                    read_number(json, "build"),
                    json.at("image-sha256")};
  const Json& slots = json.at("slots");
  if (!slots.is_array() || slots.empty() || slots.size() > most_slots)
    throw Error("\"slots\" must list from 1 to " + std::to_string(most_slots) + " slots");
  std::set<std::string> names;
  for (const Json& item : slots) {
    const Slot& slot = manifest.slots.emplace_back(read_slot(item, json.at("layouts")));
    if (!slot.is_reserved() && !names.insert(slot.function).second)
      throw Error(slot.function + " has two slots");
  }
  return manifest;
}

Json parse_json(std::string_view text) {
  if (text.size() > largest_manifest) throw Error("it is larger than 64 MiB");
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > deepest_nesting) throw Error("it nests too deeply");
    return true;
  });
}

}  // namespace

std::string format_manifest(const Manifest& manifest) {
  Json layouts = Json::object();
  Json slots = Json::array();
  for (const Slot& slot : manifest.slots) slots.push_back(slot_json(slot, layouts));
  const Json json = {{"format", format_name},
                     {"version", format_version},
                     {"abi", manifest.abi},
                     {"bti", manifest.bti},
                     {"code", range_json(manifest.code)},
                     {"data", range_json(manifest.data)},
                     {"build", hex(manifest.build)},
                     {"image-sha256", manifest.image_sha256},
                     {"slots", slots},
                     {"layouts", layouts}};
  return json.dump(2) + "\n";
}

Manifest parse_manifest(std::string_view text, const std::string& path) {
  const std::string refusal = "cannot use " + path + " as a ROM's manifest: ";
  try {
    const Json json = parse_json(text);
    if (json.at("format") != format_name) throw Error("its \"format\" is another");
    if (const Json& version = json.at("version"); version != format_version)
      throw Error("it has format version " + version.dump() + ", and this Vole reads only up to " +
                  std::to_string(format_version));
    return read_version_1(json);
  } catch (const Json::exception& failure) {
    throw Error(refusal + llvm::StringRef(failure.what()).split("] ").second.str());
  } catch (const Error& failure) {
    throw Error(refusal + failure.what());
  }
}

Manifest read_manifest(const std::string& path) {
  const std::string file = is_folder(path) ? path + "/manifest.json" : path;
  return parse_manifest(read_file(file), file);
}

uint32_t fingerprint(std::string_view text) {
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(text));
  return std::max(llvm::support::endian::read32be(hash.data()), 1U);
}

uint32_t fingerprint(const Slot& slot) {
  if (slot.is_reserved()) return 0;
  std::string text = slot.function + "\n" + slot.signature.text + "\n";
  for (const auto& [name, layout] : slot.signature.layouts) text += name + " " + layout + "\n";
  return fingerprint(text);
}

std::string sha256_text(const std::vector<uint8_t>& bytes) {
  return llvm::toHex(llvm::SHA256::hash(bytes), /*LowerCase=*/true);
}

}  // namespace vole::rom
