#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vole {

// The folder that holds targets/, firmware/ and goroot/: share/vole beside the program's own folder.
const std::string& data_root();
std::string data_path(std::string_view relative);

// Absolute, with no "." or ".." parts.
std::string absolute_path(std::string_view path);
std::string parent_folder(std::string_view path);
std::string file_name(std::string_view path);
// With its dot, or empty.
std::string extension(std::string_view path);

bool is_file(const std::string& path);
bool is_folder(const std::string& path);

// The paths of the files in a folder, sorted. Empty if there is no such folder.
std::vector<std::string> files_in(const std::string& folder);
std::vector<std::string> files_under(const std::string& folder);

// Makes the folder and its parents. Throws Error.
void make_folder(const std::string& path);

}  // namespace vole
