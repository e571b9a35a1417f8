#include "lint/gpu/Gpu.h"

#include "lint/support/EmbeddedFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <nlohmann/json.hpp>

namespace cudalaunch {

std::span<const EmbeddedFile> gpuProfiles();

namespace {

using Json = nlohmann::json;

constexpr int kProfileVersion = 1;

double positive(const Json &object, const std::string &key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_number() || *found <= 0 || *found > INT32_MAX)
    throw std::runtime_error("'" + key + "' must be a positive number");
  return *found;
}

Architecture architectureOf(const Json &profile) {
  std::string version = profile.value("compute_capability", "");
  std::erase(version, '.');
  int number = 0;
  if (!llvm::to_integer(version, number, 10) || !findArchitecture(number))
    throw std::runtime_error("'compute_capability' must be a known one, such as \"8.6\"");
  return *findArchitecture(number);
}

/// What the profile leaves out comes from `base`.
Gpu gpuOf(const Json &profile, const Gpu &base) {
  if (positive(profile, "version") != kProfileVersion)
    throw std::runtime_error("its format is newer than this release reads");
  Gpu gpu = base;
  gpu.name = profile.at("name");
  gpu.architecture = architectureOf(profile);
  gpu.sms = static_cast<int>(std::ceil(positive(profile, "sms")));
  gpu.schedulers = static_cast<int>(std::ceil(positive(profile, "schedulers")));
  gpu.clockMhz = positive(profile, "clock_mhz");
  gpu.bandwidthGbs = positive(profile, "bandwidth_gbs");
  gpu.l2Kib = positive(profile, "l2_kib");
  for (const auto &[key, lanes] :
       {std::pair("float_lanes", &gpu.floatLanes), std::pair("double_lanes", &gpu.doubleLanes)})
    if (profile.contains(key))
      *lanes = positive(profile, key);
  gpu.isCalibrated = profile.value("calibrated", false);
  gpu.isNamed = true;
  const Json constants = profile.value("constants", Json::object());
  for (const auto &item : constants.items()) {
    const auto known = std::ranges::find(allConstants(), item.key(), &NamedConstant::name);
    if (known == allConstants().end())
      throw std::runtime_error("unknown constant '" + item.key() + "'");
    gpu.constants.*known->member = positive(constants, item.key());
  }
  return gpu;
}

const std::vector<Gpu> &cards() {
  static const std::vector<Gpu> kCards = [] {
    std::vector<Gpu> all;
    for (const EmbeddedFile &file : gpuProfiles())
      all.push_back(gpuOf(Json::parse(file.text), defaultGpu()));
    return all;
  }();
  return kCards;
}

/// The card that stands in for an architecture: one of it, or else of the nearest.
const Gpu &likeliestCard(int version) {
  return *std::ranges::min_element(cards(), {}, [&](const Gpu &card) {
    return std::pair(std::abs(card.architecture.version - version), -card.sms);
  });
}

llvm::Expected<Gpu> readProfile(llvm::StringRef path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  try {
    const Json profile = Json::parse((*buffer)->getBuffer());
    return gpuOf(profile, likeliestCard(architectureOf(profile).version));
  } catch (const std::exception &problem) {
    return llvm::createStringError("'" + path + "' is no GPU profile: " + problem.what());
  }
}

} // namespace

std::span<const NamedConstant> allConstants() {
  static constexpr auto kConstants = std::to_array<NamedConstant>({
      {"block_start_ns", &Constants::blockStartNs},
      {"launch_us", &Constants::launchUs},
      {"dram_efficiency", &Constants::dramEfficiency},
      {"latency_ns", &Constants::latencyNs},
      {"cached_latency_share", &Constants::cachedLatencyShare},
      {"block_life_ns", &Constants::blockLifeNs},
      {"warp_drain_ns", &Constants::warpDrainNs},
      {"line_drain_ns", &Constants::lineDrainNs},
      {"loads_in_flight", &Constants::loadsInFlight},
      {"dependent_cycles", &Constants::dependentCycles},
      {"index_weight", &Constants::indexWeight},
      {"l1_cycles", &Constants::l1Cycles},
      {"load_line_cycles", &Constants::loadLineCycles},
      {"load_sector_cycles", &Constants::loadSectorCycles},
      {"store_line_cycles", &Constants::storeLineCycles},
      {"partial_sector_cycles", &Constants::partialSectorCycles},
      {"barrier_instructions", &Constants::barrierInstructions},
      {"partial_line_bytes", &Constants::partialLineBytes},
      {"atomic_cycles", &Constants::atomicCycles},
      {"atomic_spread", &Constants::atomicSpread},
      {"sharpness", &Constants::sharpness},
  });
  return kConstants;
}

const Gpu &defaultGpu() {
  static const Gpu kDefault = [] {
    const auto file = std::ranges::find(gpuProfiles(), "h100.json", &EmbeddedFile::name);
    Gpu gpu = gpuOf(Json::parse(file->text), {});
    gpu.isNamed = false;
    return gpu;
  }();
  return kDefault;
}

llvm::Expected<Gpu> findGpu(llvm::StringRef name) {
  if (name.ends_with_insensitive(".json"))
    return readProfile(name);
  std::string plain = name.lower();
  std::erase_if(plain, [](char letter) { return !llvm::isAlnum(letter); });
  if (const auto card = std::ranges::find(cards(), plain, &Gpu::name); card != cards().end())
    return *card;
  llvm::StringRef digits = plain;
  if (int version = 0; digits.consume_front("sm") &&
                       llvm::to_integer(digits.rtrim("af"), version, 10) &&
                       findArchitecture(version)) {
    Gpu gpu = likeliestCard(version);
    gpu.name = "sm_" + std::to_string(version);
    gpu.isCalibrated = gpu.isCalibrated && gpu.architecture.version == version;
    gpu.architecture = *findArchitecture(version);
    gpu.schedulers = gpu.architecture.partitions();
    return gpu;
  }
  return llvm::createStringError(
      "unknown GPU '" + name + "'; name one of " +
      llvm::join(llvm::map_range(cards(), [](const Gpu &card) { return card.name; }), ", ") +
      ", an architecture from sm_50 to sm_121, or a profile's .json file");
}

} // namespace cudalaunch
