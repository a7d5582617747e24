#include "build/clang.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/ThreadPool.h>

#include <random>

#include "build/device.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/text.h"

namespace vole::build {
namespace {

struct Job {
  Strings command;
  std::string key;
  std::optional<TrackedEntry> result;  // The output, then the warnings.
  std::string errors;
};

// A make rule, "target: file file", in which a backslash escapes a space or a line's end.
Strings parse_dependencies(const std::string& rule) {
  Strings paths;
  bool in_path = false;
  for (size_t index = rule.find(':') + 1; index < rule.size(); ++index) {
    std::string_view pair = std::string_view(rule).substr(index, 2);
    bool escaped = pair == "\\ " || pair == "\\#" || pair == "$$";
    if (escaped || pair == "\\\n") ++index;
    bool was_in_path = std::exchange(in_path, escaped || (rule[index] != ' ' && rule[index] != '\n'));
    if (in_path && !was_in_path) paths.emplace_back();
    if (in_path) paths.back() += rule[index];
  }
  return paths;
}

void run(Job& job, const std::string& path) {
  if ((job.result = cache_get_tracked(job.key))) return;
  auto started = std::chrono::system_clock::now();
  MemoryFile rule;
  Strings command = job.command;
  append(command, {"-o", "-", "-MMD", "-MT", "output", "-MF", rule.path()});
  ProcessResult result = run_process(command);
  if (result.status != 0) {
    job.errors = result.errors.empty() ? path + ": error: Clang stopped without a message\n" : result.errors;
    return;
  }
  job.result = {{std::move(result.output), std::move(result.errors)}, parse_dependencies(rule.read())};
  // Assembly that is not preprocessed gets no rule.
  job.result->dependencies.push_back(path);
  cache_put_tracked(job.key, *job.result, started);
}

}  // namespace

std::vector<CompiledFile> compile_files(const Options& options, const Strings& paths, Origin origin) {
  std::vector<Job> jobs;
  for (const std::string& path : paths) {
    Job& job = jobs.emplace_back(Job{clang_command(options, path, origin)});
    Strings ingredients = job.command;
    // The program's own flags may hold relative paths.
    append(ingredients,
           {toolchain_identity(options.target), origin == Origin::program ? absolute_path(".") : ""});
    job.key = cache_key(ingredients);
    job.result = cache_get_tracked(job.key);
  }

  if (!std::ranges::all_of(jobs, [](const Job& job) { return job.result.has_value(); })) {
    generate_register_headers(options.target);
    llvm::DefaultThreadPool pool;
    // Builds that fill one cache together each take the files in another order, and so share the work.
    auto order = llvm::to_vector(llvm::seq(jobs.size()));
    std::shuffle(order.begin(), order.end(), std::minstd_rand(std::random_device()()));
    for (size_t index : order) {
      if (jobs[index].result) continue;
      pool.async([&job = jobs[index], &path = paths[index]] {
        try {
          run(job, path);
        } catch (const Error& failure) {
          job.errors = std::string("error: ") + failure.what() + "\n";
        }
      });
    }
    pool.wait();
  }

  std::vector<CompiledFile> files;
  std::string errors;
  for (size_t index = 0; index < jobs.size(); ++index) {
    std::optional<TrackedEntry>& result = jobs[index].result;
    errors += jobs[index].errors;
    if (!result) continue;
    llvm::errs() << result->values.at(1);
    files.push_back({paths[index], std::move(result->values[0]), std::move(result->dependencies)});
  }
  if (!errors.empty()) throw SourceErrors(errors);
  return files;
}

void add_compiled(std::vector<CompiledFile> files, std::vector<codegen::Bitcode>& bitcode,
                  std::vector<ObjectFile>& objects) {
  for (CompiledFile& file : files) {
    if (is_native(file.path)) {
      objects.push_back({file.path, std::move(file.content)});
    } else {
      bitcode.push_back({file.path, std::move(file.content)});
    }
  }
}

std::string compilation_database(const Options& options, const Strings& program, const Strings& firmware) {
  generate_register_headers(options.target);
  llvm::json::Array entries;
  for (auto [paths, origin] :
       {std::pair{&program, Origin::program}, std::pair{&firmware, Origin::firmware}}) {
    for (const std::string& path : *paths) {
      entries.push_back(llvm::json::Object{{"directory", absolute_path(".")},
                                           {"file", path},
                                           {"arguments", clang_command(options, path, origin)}});
    }
  }
  return llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries)));
}

}  // namespace vole::build
